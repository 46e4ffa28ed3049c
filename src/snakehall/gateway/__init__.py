"""What stands between the sockets and the backplane: connections, limits and fan-out."""
