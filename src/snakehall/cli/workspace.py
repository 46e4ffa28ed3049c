"""The temporary folder that a class's work is unpacked into."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def temporary_workspace() -> Iterator[Path]:
    """Yield a folder that only this user can read. It is removed even on SIGTERM."""
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    with TemporaryDirectory(prefix="snakehall-", ignore_cleanup_errors=True) as folder:
        yield Path(folder)
