"""Catching what a brain prints, with streams that behave as Python's own."""

import io
import sys
from typing import Any, TextIO

_LONGEST_CHARACTER = 4  # bytes of UTF-8


class Printed:
    """Keeps the end of what is written to standard output and error, once it is installed."""

    def __init__(self, characters: int) -> None:
        self._characters = characters
        self._bytes = bytearray()

    def install(self) -> None:
        """Put fresh streams in place. A brain may then reconfigure, wrap or replace them."""
        # We keep them, as sys.__stdout__ is kept, so that replacing one does not close it.
        self._streams = (self._open(1), self._open(2))
        sys.stdout, sys.stderr = self._streams

    def take(self) -> str:
        """Return the end of what has been printed since the last time."""
        try:
            sys.stdout.flush()
            sys.stderr.flush()
        except Exception:
            pass  # the brain may have closed them, or put anything in their place
        if not self._bytes:
            return ""
        text = self._bytes.decode(errors="replace")
        self._bytes.clear()
        return text[-self._characters :]

    def _open(self, descriptor: int) -> TextIO:
        tail = _Tail(self._bytes, self._characters * _LONGEST_CHARACTER, descriptor)
        return io.TextIOWrapper(
            io.BufferedWriter(tail),
            encoding="utf-8",
            errors="backslashreplace",
            newline="\n",
            line_buffering=True,
        )


class _Tail(io.RawIOBase):
    """A stream that keeps only the last bytes written to it."""

    def __init__(self, kept: bytearray, most_bytes: int, descriptor: int) -> None:
        self.name = "<stdout>" if descriptor == 1 else "<stderr>"
        self._kept = kept
        self._most_bytes = most_bytes
        self._descriptor = descriptor

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._kept += data[-self._most_bytes :]
        del self._kept[: -self._most_bytes]
        return len(data)

    def fileno(self) -> int:
        return self._descriptor
