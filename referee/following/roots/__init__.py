"""How a game of Roots shows on the table."""
