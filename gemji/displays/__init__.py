"""The status screen, and the devices that show it."""
