"""The log, and all that is made from it."""
