"""How commands reach a room and frames leave it: the one seam between the ways to run."""
