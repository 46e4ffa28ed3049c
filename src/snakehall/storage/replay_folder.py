"""A folder of replay files, kept within a size."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

REPLAY_ID = r"[a-z0-9-]{1,80}"
SUFFIX = ".jsonl.gz"


class ReplayFolder:
    def __init__(self, folder: Path, max_bytes: int) -> None:
        self._folder = folder
        self._max_bytes = max_bytes

    def path(self, id: str) -> Path:
        return self._folder / f"{id}{SUFFIX}"

    @contextmanager
    def appending(self, pieces: Iterable[tuple[str, bytes, bool]]) -> Iterator[None]:
        """Adds the pieces, and takes them back if that or the body fails, so it can be retried."""
        sizes: dict[Path, int] = {}
        try:
            for id, piece, opens in pieces:
                if opens or self.path(id).exists():  # else it has outgrown the folder
                    self._folder.mkdir(parents=True, exist_ok=True)
                    with self.path(id).open("ab") as file:
                        sizes.setdefault(self.path(id), file.tell())
                        file.write(piece)
            yield
        except BaseException:
            for path, size in sizes.items():
                with suppress(OSError):
                    os.truncate(path, size)
            raise
        if sizes:
            with suppress(OSError):  # a tournament may be tidying the same folder
                self._make_room()

    def put(self, id: str, replay: bytes) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        self.path(id).write_bytes(replay)
        self._make_room()

    def read(self, id: str) -> bytes | None:
        with suppress(FileNotFoundError):
            return self.path(id).read_bytes() if re.fullmatch(REPLAY_ID, id) else None
        return None

    def ids(self) -> list[str]:
        return [path.name.removesuffix(SUFFIX) for path in self._newest_first()]

    def _newest_first(self) -> list[Path]:
        files = self._folder.glob(f"*{SUFFIX}")
        return sorted(files, key=lambda path: (path.stat().st_mtime_ns, path), reverse=True)

    def _make_room(self) -> None:
        total = 0
        for path in self._newest_first():
            total += path.stat().st_size
            if total > self._max_bytes:
                path.unlink()
