"""Putting the parts together: config, the tick clock, start-up and shutdown."""
