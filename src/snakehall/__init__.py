"""Snakehall: a multiplayer game server for workshops, classes and bot contests."""
