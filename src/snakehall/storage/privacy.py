"""Files that only their owner can read. The data folder holds everyone's code."""

import os
import stat
from pathlib import Path

_FOLDER_MODE = 0o700
_FILE_MODE = 0o600
_OTHERS = stat.S_IRWXG | stat.S_IRWXO


def make_folder(folder: Path) -> None:
    """Make a folder, and any of its parents that are missing."""
    for each in reversed([folder, *folder.parents]):
        if not each.exists():
            each.mkdir(_FOLDER_MODE, exist_ok=True)


def open_privately(path: str, flags: int) -> int:
    """Open a file, and make it if need be. This is an `opener` for `open`."""
    return os.open(path, flags, _FILE_MODE)


def write_privately(path: Path, data: bytes) -> int:
    with open(path, "wb", opener=open_privately) as file:
        return file.write(data)


def keep_others_out(path: Path) -> None:
    """Take away what others may do with a file or folder, unless it is shared, as /tmp is."""
    mode = path.stat().st_mode
    if mode & _OTHERS and not mode & stat.S_ISVTX:
        path.chmod(stat.S_IMODE(mode) & ~_OTHERS)
