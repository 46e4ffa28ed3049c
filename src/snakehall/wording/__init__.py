"""Putting values into words and cells that people read."""
