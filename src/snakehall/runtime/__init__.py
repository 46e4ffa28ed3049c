"""Runs rooms: the clock, saving, commit-then-announce, and what happens when one fails."""
