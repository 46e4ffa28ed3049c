"""A folder of replay files, kept within a size."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .store import REPLAY_PIECE_BYTES, ReplayPiece, StoredReplay

REPLAY_ID = r"[a-z0-9-]{1,80}"
SUFFIX = ".jsonl.gz"


class ReplayFolder:
    def __init__(self, folder: Path, max_bytes: int) -> None:
        self._folder = folder
        self._max_bytes = max_bytes
        # Listing a large folder is slow, so it is tidied only when it may have grown too big.
        self._written = self._tidy_past = 0
        self._listed: tuple[object, list[StoredReplay]] = None, []

    @property
    def untidy(self) -> bool:
        return self._written > self._tidy_past

    def path(self, id: str) -> Path:
        return self._folder / f"{id}{SUFFIX}"

    @contextmanager
    def appending(self, pieces: Iterable[ReplayPiece]) -> Iterator[None]:
        """Adds the pieces, and takes them back if that or the body fails, so it can be retried."""
        sizes: dict[Path, int] = {}
        try:
            for id, data, opens in pieces:
                self._folder.mkdir(parents=True, exist_ok=True)
                # One that is gone has outgrown the folder, and must not start in the middle.
                with (
                    suppress(FileNotFoundError),
                    self.path(id).open("ab" if opens else "r+b") as file,
                ):
                    sizes.setdefault(self.path(id), file.seek(0, os.SEEK_END))
                    self._written += file.write(data)
            yield
        except BaseException:
            for path, size in sizes.items():
                with suppress(OSError):
                    os.truncate(path, size)
            raise

    def put(self, id: str, replay: bytes) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        unfinished = self._folder / f"{id}.{os.getpid()}.part"
        self._written += unfinished.write_bytes(replay)
        unfinished.replace(self.path(id))
        self.tidy()

    def read(self, id: str, start: int) -> bytes:
        if re.fullmatch(REPLAY_ID, id):
            with suppress(FileNotFoundError), self.path(id).open("rb") as file:
                file.seek(start)
                return file.read(REPLAY_PIECE_BYTES)
        return b""

    def listing(self) -> list[StoredReplay]:
        """Newest first. The folder is read again only if it has changed."""
        version = self._written, self._folder.stat().st_mtime_ns if self._folder.exists() else 0
        if version != self._listed[0]:
            self._listed = (
                version,
                [StoredReplay(id, at / 1e9) for at, id, _ in self._newest_first()],
            )
        return self._listed[1]

    def tidy(self) -> None:
        """Deletes the oldest until the rest fit."""
        if not self.untidy:
            return
        written, total, kept = self._written, 0, 0
        for _, id, size in self._newest_first():
            total += size
            if total <= self._max_bytes:
                kept = total
            else:
                with suppress(OSError):  # a tournament may be tidying the same folder
                    self.path(id).unlink()
        # Others may write here too, so it looks again well before its own writing fills it.
        self._tidy_past = written + (self._max_bytes - kept) // 4

    def _newest_first(self) -> list[tuple[int, str, int]]:
        """Each one's time, id and size."""
        found = []
        with suppress(FileNotFoundError), os.scandir(self._folder) as entries:
            for entry in entries:
                with suppress(FileNotFoundError):
                    if entry.name.endswith(SUFFIX):
                        status, id = entry.stat(), entry.name.removesuffix(SUFFIX)
                        found.append((status.st_mtime_ns, id, status.st_size))
        return sorted(found, reverse=True)
