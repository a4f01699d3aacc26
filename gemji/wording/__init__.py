"""Everything that the referee says."""
