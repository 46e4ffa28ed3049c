"""A progress bar, for the commands that take a while."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress


@contextmanager
def progress_bar(first_stage: str) -> Iterator[Callable[[str, float, float], None]]:
    """Gives `show(stage, done, total)`. Only a terminal sees it, and it leaves no trace."""
    console, hidden = Console(stderr=True), not sys.stderr.isatty()
    with Progress(console=console, transient=True, refresh_per_second=2, disable=hidden) as bar:
        task = bar.add_task(first_stage, total=None)
        yield lambda stage, done, total: bar.update(
            task, description=stage, completed=done, total=total
        )
