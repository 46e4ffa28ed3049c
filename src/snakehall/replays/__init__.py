"""A snake game as it is shown and recorded: states, their deltas, and replay files."""
