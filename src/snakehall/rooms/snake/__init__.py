"""A room that plays snake."""
