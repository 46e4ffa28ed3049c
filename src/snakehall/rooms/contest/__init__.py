"""A room that holds a contest between bots: a ladder, and then a final."""
