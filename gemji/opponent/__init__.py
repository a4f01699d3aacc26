"""The referee as an opponent, and its hints."""
