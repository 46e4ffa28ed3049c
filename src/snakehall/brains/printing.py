"""Catching what a brain prints, with streams that behave as Python's own."""

import io
import sys
from contextlib import suppress
from typing import Any, TextIO

_LONGEST_CHARACTER = 4  # bytes of UTF-8


class Printed:
    """Inside `with`, standard output and error are ours, and `take` returns the end of them.

    A brain may reconfigure the streams, or put wrappers of its own in their place. It finds them
    as it left them the next time.
    """

    def __init__(self, characters: int) -> None:
        self._characters = characters
        self._bytes = bytearray()
        # These two are kept, as sys.__stdout__ is, so that replacing one does not close it.
        self._first_streams = [self._open(descriptor) for descriptor in (1, 2)]
        self._stdout, self._stderr = self._first_streams

    def __enter__(self) -> None:
        self._outer_stdout = sys.stdout
        self._outer_stderr = sys.stderr
        sys.stdout = self._stdout
        sys.stderr = self._stderr

    def __exit__(self, *_: object) -> None:
        if sys.stdout is not self._outer_stdout:
            self._stdout = sys.stdout
        if sys.stderr is not self._outer_stderr:
            self._stderr = sys.stderr
        sys.stdout = self._outer_stdout
        sys.stderr = self._outer_stderr
        with suppress(Exception):  # the brain may have closed them, or put anything there
            self._stdout.flush()
            self._stderr.flush()

    def take(self) -> str:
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
