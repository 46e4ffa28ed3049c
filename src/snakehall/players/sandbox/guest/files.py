"""A file system in the guest's own memory, under the functions of the `os` module.

It starts as a view of the brain's files, each fetched from outside when it is first read. What the
brain writes stays here, so it counts towards the brain's memory, and ends with the match.
"""

import errno
import json
import os
import stat
import sys
from binascii import a2b_base64
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Self
from unicodedata import normalize

from . import BRAIN_FOLDER, Outside

# The functions of `os` that MemoryFiles has its own versions of.
FUNCTIONS = (
    *("open", "close", "read", "readinto", "write", "lseek", "ftruncate", "fstat", "isatty"),
    *("stat", "lstat", "access", "listdir", "scandir", "getcwd", "chdir"),
    *("mkdir", "rmdir", "remove", "unlink", "rename", "replace"),
    *("fsync", "set_inheritable", "chmod", "utime"),
)


class _File:
    def __init__(self, size: int = 0, origin: str | None = None) -> None:
        self.data = bytearray()
        self.origin = origin  # its path outside, until it has been fetched
        self._size_outside = size

    @property
    def size(self) -> int:
        return len(self.data) if self.origin is None else self._size_outside


class _Folder:
    def __init__(self, origin: str | None = None) -> None:
        self.children: dict[str, _File | _Folder] = {}
        self.origin = origin  # its path outside, until it has been listed


@dataclass
class _OpenFile:
    file: _File
    appends: bool = False
    offset: int = 0


def _error(code: int, path: object = None) -> OSError:
    return OSError(code, os.strerror(code), path) if path else OSError(code, os.strerror(code))


class MemoryFiles:
    def __init__(self, outside: Outside) -> None:
        self._outside = outside
        home = BRAIN_FOLDER.lstrip("/")
        self._root = _Folder(origin="")
        self._root.children = {home: _Folder(origin=home), "tmp": _Folder()}
        self._working_folder = "/"
        self._open_files = {descriptor: _OpenFile(_File()) for descriptor in (0, 1, 2)}

    # Open files

    def open(self, path: Any, flags: int, mode: int = 0o777) -> int:
        siblings, name = self._locate(path)
        if name not in siblings and flags & os.O_CREAT:
            siblings[name] = _File()
        elif name in siblings and flags & os.O_EXCL:
            raise _error(errno.EEXIST, path)
        file = self._find(path)
        if isinstance(file, _Folder):
            raise _error(errno.EISDIR, path)
        if flags & os.O_TRUNC:
            file.data.clear()
        elif file.origin is not None:
            file.data = bytearray(a2b_base64(self._outside.read_file(file.origin)))
        file.origin = None
        descriptor = max(self._open_files, default=2) + 1
        self._open_files[descriptor] = _OpenFile(file, appends=bool(flags & os.O_APPEND))
        return descriptor

    def close(self, descriptor: int) -> None:
        self._opened(descriptor)
        del self._open_files[descriptor]

    def read(self, descriptor: int, count: int) -> bytes:
        opened = self._opened(descriptor)
        data = bytes(opened.file.data[opened.offset : opened.offset + count])
        opened.offset += len(data)
        return data

    def readinto(self, descriptor: int, buffer: Any) -> int:
        with memoryview(buffer).cast("B") as target:
            data = self.read(descriptor, len(target))
            target[: len(data)] = data
        return len(data)

    def write(self, descriptor: int, data: Any) -> int:
        opened = self._opened(descriptor)
        data = bytes(data)
        if descriptor in (1, 2) and sys.__stdout__:
            sys.__stdout__.write(data.decode(errors="replace"))
            return len(data)
        content = opened.file.data
        if opened.appends:
            opened.offset = len(content)
        content += bytes(max(opened.offset - len(content), 0))
        content[opened.offset : opened.offset + len(data)] = data
        opened.offset += len(data)
        return len(data)

    def lseek(self, descriptor: int, offset: int, whence: int) -> int:
        opened = self._opened(descriptor)
        start = {os.SEEK_SET: 0, os.SEEK_CUR: opened.offset, os.SEEK_END: opened.file.size}[whence]
        if start + offset < 0:
            raise _error(errno.EINVAL)
        opened.offset = start + offset
        return opened.offset

    def ftruncate(self, descriptor: int, size: int) -> None:
        content = self._opened(descriptor).file.data
        del content[size:]
        content += bytes(size - len(content))

    def fstat(self, descriptor: int) -> os.stat_result:
        return _status(self._opened(descriptor).file)

    def isatty(self, descriptor: int) -> bool:
        return False

    # Paths

    def stat(self, path: Any, **_: object) -> os.stat_result:
        return self.fstat(path) if isinstance(path, int) else _status(self._find(path))

    lstat = stat

    def access(self, path: Any, mode: int, **_: object) -> bool:
        return os.path.exists(path)

    def listdir(self, path: Any = ".") -> list[str]:
        return list(self._children(self._find(path), path))

    def scandir(self, path: Any = ".") -> "_Scan":
        children = self._children(self._find(path), path)
        return _Scan([_Entry(os.fspath(path), name, node) for name, node in children.items()])

    def getcwd(self) -> str:
        return self._working_folder

    def chdir(self, path: Any) -> None:
        if not isinstance(self._find(path), _Folder):
            raise _error(errno.ENOTDIR, path)
        self._working_folder = self._absolute(path)

    def mkdir(self, path: Any, mode: int = 0o777) -> None:
        siblings, name = self._locate(path)
        if name in siblings:
            raise _error(errno.EEXIST, path)
        siblings[name] = _Folder()

    def rmdir(self, path: Any) -> None:
        if self.listdir(path):
            raise _error(errno.ENOTEMPTY, path)
        siblings, name = self._locate(path)
        del siblings[name]

    def remove(self, path: Any) -> None:
        if isinstance(self._find(path), _Folder):
            raise _error(errno.EISDIR, path)
        siblings, name = self._locate(path)
        del siblings[name]

    unlink = remove

    def rename(self, source: Any, target: Any) -> None:
        self._find(source)
        old_siblings, old_name = self._locate(source)
        new_siblings, new_name = self._locate(target)
        new_siblings[new_name] = old_siblings.pop(old_name)

    replace = rename

    def utime(self, path: Any, *_: object, **__: object) -> None:
        """Only check that it is there. Files here have no dates and no permissions."""
        self.stat(path)

    chmod = utime

    def fsync(self, *_: object) -> None:
        """Do nothing. There is no disk here, and no other process."""

    set_inheritable = fsync

    def _opened(self, descriptor: int) -> _OpenFile:
        if descriptor not in self._open_files:
            raise _error(errno.EBADF)
        return self._open_files[descriptor]

    def _absolute(self, path: Any) -> str:
        # A pupil on Windows writes "data\\moves.txt".
        text = os.fsdecode(path).replace("\\", "/")
        return os.path.normpath(os.path.join(self._working_folder, text))

    def _locate(self, path: Any) -> tuple[dict[str, _File | _Folder], str]:
        """Return the contents of the folder that would hold a path, and its name there."""
        siblings: dict[str, _File | _Folder] = {"": self._root}
        name = ""
        for step in filter(None, self._absolute(path).split("/")):
            if name not in siblings:
                raise _error(errno.ENOENT, path)
            folder = siblings[name]
            # Few brains look above their own folder, and the rest are spared fetching that.
            if isinstance(folder, _Folder) and step in folder.children:
                siblings = folder.children
            else:
                siblings = self._children(folder, path)
            name = step if step in siblings else _as_it_is_spelt(step, siblings)
        return siblings, name

    def _find(self, path: Any) -> _File | _Folder:
        siblings, name = self._locate(path)
        if name not in siblings:
            raise _error(errno.ENOENT, path)
        return siblings[name]

    def _children(self, folder: _File | _Folder, path: object) -> dict[str, _File | _Folder]:
        if isinstance(folder, _File):
            raise _error(errno.ENOTDIR, path)
        if folder.origin is not None:
            for name, size in json.loads(self._outside.list_folder(folder.origin)).items():
                origin = os.path.join(folder.origin, name)
                node = _Folder(origin) if size is None else _File(size, origin)
                folder.children.setdefault(name, node)
            folder.origin = None
        return folder.children


def _as_it_is_spelt(name: str, siblings: Iterable[str]) -> str:
    """Find a name as Windows and macOS do, whatever its capitals and the coding of its accents."""
    key = normalize("NFC", name).casefold()
    return next((each for each in siblings if normalize("NFC", each).casefold() == key), name)


def _status(node: _File | _Folder) -> os.stat_result:
    is_file = isinstance(node, _File)
    mode = stat.S_IFREG | 0o644 if is_file else stat.S_IFDIR | 0o755
    size = node.size if isinstance(node, _File) else 0
    no_dates = (0, 0, 0)
    details = {"st_atime_ns": 0, "st_mtime_ns": 0, "st_ctime_ns": 0, "st_blksize": 8192}
    return os.stat_result((mode, id(node), 0, 1, 0, 0, size, *no_dates), details)


class _Entry:
    """What `os.scandir` yields."""

    def __init__(self, folder: str, name: str, node: _File | _Folder) -> None:
        self.name = name
        self.path = os.path.join(folder, name)
        self._node = node

    def __fspath__(self) -> str:
        return self.path

    def is_dir(self, follow_symlinks: bool = True) -> bool:
        return isinstance(self._node, _Folder)

    def is_file(self, follow_symlinks: bool = True) -> bool:
        return isinstance(self._node, _File)

    def is_symlink(self) -> bool:
        return False

    is_junction = is_symlink

    def stat(self, follow_symlinks: bool = True) -> os.stat_result:
        return _status(self._node)


class _Scan(Iterator[_Entry]):
    """What `os.scandir` returns."""

    def __init__(self, entries: list[_Entry]) -> None:
        self._entries = iter(entries)

    def __next__(self) -> _Entry:
        return next(self._entries)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def close(self) -> None:
        pass
