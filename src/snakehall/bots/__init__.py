"""House bots, brain files and tournaments."""
