"""Aiming the camera, teaching tiles and checking the box."""
