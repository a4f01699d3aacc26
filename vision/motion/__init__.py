"""What moves between frames, and when the table has settled."""
