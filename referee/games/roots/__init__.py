"""Roots: lay tiles so that strokes meet, and empty your hand."""
