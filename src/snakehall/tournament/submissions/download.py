"""The files of a zip or a folder, listed without being read."""

import os
import re
import stat
import time
import unicodedata
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from ...clutter import CLUTTER, is_environment
from ...mistakes import MistakeError

MOST_FILES = 500_000  # in a download, with its virtual environments and other clutter
# What reading a damaged file, or a damaged zip, can raise.
DAMAGED = (
    *(OSError, EOFError, ValueError, RecursionError, NotImplementedError),
    *(zipfile.BadZipFile, zlib.error),
)

_ENCRYPTED = 0x1
_SAYS_UTF_8 = 0x800
# Each folder is listed as a file of this name in it, so that a pupil with an empty one is not lost.
FOLDER_MARK = ""


class HandedFile(NamedTuple):
    path: str  # as the download names it
    parts: tuple[str, ...]  # of that path, less any that could lead outside
    size: int
    open: Callable[[], IO[bytes]]
    saved_at: float = 0
    refusal: str = ""  # why it must not be opened, in words that follow its name

    @property
    def is_hidden(self) -> bool:
        return any(part.startswith(".") for part in self.parts)


def list_folder(folder: Path, left_out: Container[Path] = ()) -> list[HandedFile]:
    files = []
    for file in _walk(folder.absolute(), (), left_out):
        files.append(file)
        _check_count(len(files))
    return files


def list_zip(archive: zipfile.ZipFile, prefix: str = "") -> list[HandedFile]:
    """List a zip's files. `prefix` is how the download names the zip itself, if it is inside."""
    _check_count(len(archive.infolist()))
    files = []
    for info in archive.infolist():
        name = unicodedata.normalize("NFC", _name_of(info)).replace("\\", "/")
        parts = tuple(part for part in name.split("/") if part not in ("", ".", ".."))
        if name.endswith("/"):
            parts += (FOLDER_MARK,)
        if parts and parts != (FOLDER_MARK,):
            opener = partial(archive.open, info)
            saved_at = time.mktime((*info.date_time, 0, 0, -1))
            files.append(
                HandedFile(prefix + name, parts, info.file_size, opener, saved_at, _refusal(info))
            )
    return list(_without_clutter(files))


def lies_in(path: str, place: str) -> bool:
    """Tell whether a path in a download is this place, or is inside it."""
    return path == place or path.startswith(f"{place}/")


def one_file(path: Path) -> HandedFile:
    return HandedFile(path.name, (path.name,), path.stat().st_size, partial(_open_file, path))


def _open_file(path: Path) -> IO[bytes]:
    return path.open("rb")


def _check_count(files: int) -> None:
    if files > MOST_FILES:
        raise MistakeError(f"it has over {MOST_FILES:,} files")


def _walk(folder: Path, way: tuple[str, ...], left_out: Container[Path]) -> Iterator[HandedFile]:
    for name in sorted(os.listdir(folder)):
        path = folder / name
        text = os.fsencode(name).decode(errors="replace")
        parts = (*way, unicodedata.normalize("NFC", text))
        if name.casefold() in CLUTTER or path in left_out:
            continue
        file = HandedFile("/".join(parts), parts, 0, partial(_open_file, path))
        try:
            status = path.lstat()
            if stat.S_ISREG(status.st_mode):
                yield file._replace(size=status.st_size, saved_at=status.st_mtime)
            elif not stat.S_ISDIR(status.st_mode):
                yield file._replace(refusal="is a link, or no ordinary file")
            elif not (name.startswith(".") or is_environment(os.listdir(path))):
                yield file._replace(parts=(*parts, FOLDER_MARK))
                yield from _walk(path, parts, left_out)
        except OSError as error:
            yield file._replace(refusal=f"cannot be read ({error.strerror})")


def _name_of(info: zipfile.ZipInfo) -> str:
    """A Mac writes UTF-8 without saying so, and Python then reads it as an old PC's code page."""
    if not info.flag_bits & _SAYS_UTF_8:
        with suppress(UnicodeError):
            return info.filename.encode("cp437").decode()
    return info.filename


def _refusal(info: zipfile.ZipInfo) -> str:
    if re.search(r"(^|[/\\])\.\.([/\\]|$)|^[/\\]|^[A-Za-z]:", info.filename):
        return "has a path that leads outside the zip"
    if stat.S_ISLNK(info.external_attr >> 16):
        return "is a link"
    if info.flag_bits & _ENCRYPTED:
        return "needs a password"
    # Python bounds what one read unpacks to only for these two.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "is compressed in an unusual way"
    return ""


def _without_clutter(files: list[HandedFile]) -> Iterable[HandedFile]:
    """Leave clutter out, but not the folder that it lies in, which may be all that a pupil has."""
    names_in = defaultdict(list)
    for file in files:
        names_in[file.parts[:-1]].append(file.parts[-1])
    environments = {folder for folder, names in names_in.items() if is_environment(names)}
    marks = {}
    for file in files:
        depth = _depth_of_clutter(file.parts, environments)
        if depth is None:
            yield file
        elif depth > 0:
            parts = (*file.parts[:depth], FOLDER_MARK)
            marks[parts] = file._replace(parts=parts, size=0)
    yield from marks.values()


def _depth_of_clutter(
    parts: tuple[str, ...], environments: Container[tuple[str, ...]]
) -> int | None:
    """Return which part of a path is the first that is clutter, if any is."""
    for depth, name in enumerate(parts):
        is_folder = depth < len(parts) - 1
        is_hidden_folder = is_folder and name.startswith(".")
        if is_hidden_folder or name.casefold() in CLUTTER or parts[: depth + 1] in environments:
            return depth
    return None
