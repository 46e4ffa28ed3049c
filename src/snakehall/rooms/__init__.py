"""Seats, rounds and standings: commands in, frames and notices out. No sockets."""
