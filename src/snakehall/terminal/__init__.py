"""The terminal client, on Textual."""
