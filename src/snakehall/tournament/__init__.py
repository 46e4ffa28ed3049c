"""Many matches between brains, and the report of how each did."""
