"""Files as their bytes, each under its path. A folder's path ends in a slash, and it has none."""

import hashlib
import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..clutter import CLUTTER, is_environment
from ..mistakes import MistakeError
from ..wording.quoting import printable
from .outlines import MOST_SOURCE_BYTES, as_utf_8

_LARGEST_HELD = 64 * 1024
_MOST_FILES = 100_000


@dataclass(frozen=True)
class LargeFile:
    """Bytes that are read only when they are wanted, so that a class's videos take no memory."""

    path: Path
    size: int

    def __len__(self) -> int:
        return self.size

    def __bytes__(self) -> bytes:
        with self.path.open("rb") as file:
            return file.read(self.size)


Content = bytes | LargeFile
Files = Mapping[str, Content]


def read_files(folder: Path, paths: list[Path]) -> dict[str, Content]:
    """Return these files by their paths in a folder. One that cannot be read is left out."""
    files: dict[str, Content] = {}
    for path in paths:
        name = path.relative_to(folder).as_posix()
        with suppress(OSError):
            size = path.stat().st_size
            if path.is_dir():
                files[f"{name}/"] = b""
            elif path.suffix == ".py" and path.is_file() and size <= MOST_SOURCE_BYTES:
                files[name] = as_utf_8(path.read_bytes())
            elif path.is_file():
                files[name] = LargeFile(path, size) if size > _LARGEST_HELD else path.read_bytes()
    return files


def read_folder(folder: Path, owned: Path) -> dict[str, Content]:
    """Return all that is in a folder, but for clutter and for links that lead out of `owned`."""
    paths: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not _is_clutter(Path(parent, name))]
        paths += (Path(parent, name) for name in folders + names)
        if len(paths) > _MOST_FILES:
            raise MistakeError(
                f"{printable(str(folder))} has over {_MOST_FILES:,} files. "
                "Give the brain a folder of its own."
            )
    inside = os.path.realpath(owned)
    own_paths = [path for path in paths if Path(os.path.realpath(path)).is_relative_to(inside)]
    return read_files(folder, own_paths)


def digest_of(title: str, files: Files) -> str:
    digest = hashlib.sha256(ascii(title).encode())
    for name, content in sorted(files.items()):
        digest.update(ascii((name, len(content))).encode())
        digest.update(bytes(content))
    return digest.hexdigest()


def _is_clutter(folder: Path) -> bool:
    if folder.name.startswith(".") or folder.name.casefold() in CLUTTER:
        return True
    try:
        return is_environment(os.listdir(folder))
    except OSError:
        return True
