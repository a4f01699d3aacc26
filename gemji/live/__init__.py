"""One run of the referee: the loop, and what it sees and speaks through."""
