"""Rival histories: the few cheapest explanations of all that the camera has shown."""
