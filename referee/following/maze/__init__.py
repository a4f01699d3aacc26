"""How a game of Maze shows on the table."""
