"""Maze: race three pawns across a map of tiles."""
