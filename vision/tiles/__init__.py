"""Finding and reading GEMJI tiles."""
