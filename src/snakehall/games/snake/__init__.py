"""One snake engine; every variant is a value of `SnakeRules`."""
