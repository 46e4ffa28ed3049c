"""A Python brain that runs in a process of its own."""
