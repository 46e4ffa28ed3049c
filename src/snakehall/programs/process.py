"""Someone's command, run so that its output is heard and nothing of it outlives us."""

import os
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Self

_LONGEST_LINE = 100_000  # characters; a longer one is heard in pieces
_LAST_WORDS_S = 2


class Process:
    def __init__(
        self,
        command: Sequence[str],
        folder: Path | None,
        hear: Callable[[str], None],
        on_end: Callable[[], None] = lambda: None,
        environment: Mapping[str, str] = {},
    ) -> None:
        """`hear` gets each line that it prints, and `on_end` is called after the last one."""
        self._guardian = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.guardian", folder or ".", *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env={**os.environ, "PYTHONUNBUFFERED": "1", **environment},
            encoding="utf-8",
            errors="replace",
            # Ctrl+C is ours to handle. These are the two platforms' ways to say so.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._reader = Thread(target=self._read, args=(hear, on_end), daemon=True)
        self._reader.start()

    def wait(self, seconds: float | None) -> int | None:
        """Return its exit status, or None if it is still running after this long."""
        with suppress(subprocess.TimeoutExpired):
            return self._guardian.wait(seconds)
        return None

    def close(self) -> None:
        assert self._guardian.stdin
        self._guardian.stdin.close()
        self._guardian.wait()
        self._reader.join(_LAST_WORDS_S)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _read(self, hear: Callable[[str], None], on_end: Callable[[], None]) -> None:
        assert self._guardian.stdout
        with self._guardian.stdout as output:
            while line := output.readline(_LONGEST_LINE):
                hear(line)
        on_end()
