"""The client's side: the SDK, and the connections that it, the terminal and `stress` share."""
