"""What outlasts the process: SQLite and replay files, or Redis."""
