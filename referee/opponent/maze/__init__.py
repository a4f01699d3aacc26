"""Playing and reviewing Maze."""
