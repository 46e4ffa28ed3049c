"""The names, in small letters, of files and folders that are never anybody's work."""

CLUTTER = {
    *("__macosx", "__pycache__", "thumbs.db", "desktop.ini"),
    *("node_modules", "site-packages", "venv", "snakehall-data"),
}
