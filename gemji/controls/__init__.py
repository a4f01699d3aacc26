"""What players ask for, by key or button."""
