"""Files and folders that are never anybody's work."""

from collections.abc import Collection

# These are in small letters.
CLUTTER = {
    *("__macosx", "__pycache__", "thumbs.db", "desktop.ini"),
    *("node_modules", "site-packages", "venv", "snakehall-data"),
}
# In collected code, this has the real name of each pupil whose folder could not be given it.
NAMES_FILE = ".snakehall-names.json"


def is_environment(names: Collection[str]) -> bool:
    """Tell a virtual environment by the names in it. One made in a project's own folder is not."""
    has_python = any(name.lower().endswith(".py") for name in names)
    return "pyvenv.cfg" in names and not has_python
