"""Sockets on one side, the backplane on the other: connections, limits and fan-out."""
