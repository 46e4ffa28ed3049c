"""A progress bar, for the commands that take a while."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn


@contextmanager
def progress_bar(first_stage: str) -> Iterator[Callable[[str, float, float], None]]:
    """Yield a function `show(stage, done, total)`.

    Only a terminal is shown the bar, which leaves no trace when it ends.
    """
    bar = Progress(
        TextColumn("{task.description}", markup=False),  # it may hold a pupil's name
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        refresh_per_second=2,
        disable=not sys.stderr.isatty(),
    )
    with bar:
        task = bar.add_task(first_stage, total=None)

        def show(stage: str, done: float, total: float) -> None:
            bar.update(task, description=stage, completed=done, total=total)

        yield show


def about(seconds: float) -> str:
    """Put a guess at a time into words."""
    minutes = round(seconds / 60)
    if minutes < 1:
        return "under a minute"
    return f"about {minutes} min" if minutes < 120 else f"about {round(minutes / 60)} hours"
