"""How a game of Gemmea shows on the table."""
