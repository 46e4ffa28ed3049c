"""A folder of replay files, kept within a size."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from ..rooms.effects import ReplayPiece
from .privacy import make_folder, open_privately, write_privately
from .store import REPLAY_PIECE_BYTES, StoredReplay

REPLAY_ID = r"[a-z0-9-]{1,80}"
SUFFIX = ".jsonl.gz"


class _File(NamedTuple):
    written_ns: int
    id: str
    size: int


class ReplayFolder:
    """Listing a large folder is slow, so it is tidied only when it may have grown too big."""

    def __init__(self, folder: Path, max_bytes: int) -> None:
        self._folder = folder
        self._max_bytes = max_bytes
        self._written = 0  # bytes, since this object was made
        self._tidy_past = 0  # tidy again once `_written` is more than this
        self._listing: list[StoredReplay] = []
        self._listed_version: tuple[int, int] | None = None

    @property
    def untidy(self) -> bool:
        return self._written > self._tidy_past

    def path(self, id: str) -> Path:
        return self._folder / f"{id}{SUFFIX}"

    @contextmanager
    def appending(self, pieces: Iterable[ReplayPiece]) -> Iterator[None]:
        """Add the pieces. If that fails, or the body does, take them back for another try."""
        sizes_before: dict[Path, int] = {}
        try:
            for id, data, opens in pieces:
                make_folder(self._folder)
                path = self.path(id)
                # A replay that has been tidied away must not start again in the middle.
                mode = "ab" if opens else "r+b"
                with suppress(FileNotFoundError), open(path, mode, opener=open_privately) as file:
                    size = file.seek(0, os.SEEK_END)
                    sizes_before.setdefault(path, size)
                    self._written += file.write(data)
            yield
        except BaseException:
            for path, size in sizes_before.items():
                with suppress(OSError):
                    os.truncate(path, size)
            raise

    def put(self, id: str, replay: bytes) -> None:
        """Write a whole replay, so that no reader ever sees a part of it."""
        make_folder(self._folder)
        unfinished = self._folder / f"{id}.{os.getpid()}.part"
        self._written += write_privately(unfinished, replay)
        unfinished.replace(self.path(id))
        self.tidy()

    def read(self, id: str, start: int) -> bytes:
        """Return one piece of a replay, or nothing if there is no such replay."""
        if not re.fullmatch(REPLAY_ID, id):
            return b""
        try:
            with self.path(id).open("rb") as file:
                file.seek(start)
                return file.read(REPLAY_PIECE_BYTES)
        except FileNotFoundError:
            return b""

    def delete(self, id: str) -> None:
        with suppress(OSError):  # a tournament may be tidying the same folder
            self.path(id).unlink()

    def listing(self) -> list[StoredReplay]:
        """Return the replays, newest first. The folder is read again only if it has changed."""
        changed_ns = self._folder.stat().st_mtime_ns if self._folder.exists() else 0
        version = (self._written, changed_ns)
        if version != self._listed_version:
            files = self._newest_first()
            self._listing = [StoredReplay(file.id, file.written_ns / 1e9) for file in files]
            self._listed_version = version
        return self._listing

    def tidy(self) -> None:
        """Delete the oldest replays until the rest fit."""
        if not self.untidy:
            return
        written = self._written  # another thread may write while this one lists
        seen_bytes = 0
        kept_bytes = 0
        for file in self._newest_first():
            seen_bytes += file.size
            if seen_bytes <= self._max_bytes:
                kept_bytes = seen_bytes
            else:
                self.delete(file.id)
        # Other processes may write here too, so look again after a quarter of the space is used.
        free_bytes = self._max_bytes - kept_bytes
        self._tidy_past = written + free_bytes // 4

    def _newest_first(self) -> list[_File]:
        files = []
        with suppress(FileNotFoundError), os.scandir(self._folder) as entries:
            for entry in entries:
                if not entry.name.endswith(SUFFIX):
                    continue
                with suppress(FileNotFoundError):
                    status = entry.stat()
                    id = entry.name.removesuffix(SUFFIX)
                    files.append(_File(status.st_mtime_ns, id, status.st_size))
        return sorted(files, reverse=True)
