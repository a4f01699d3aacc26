"""Who has won most, worked out from the logs alone."""
