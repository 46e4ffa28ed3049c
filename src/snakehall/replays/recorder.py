"""Turning states into the lines of a replay."""

from collections.abc import Iterable

from msgspec import Struct

from . import deltas
from .state import Event, State


class Recorder:
    """Writes the first state whole, and each later one as a delta. A tick's events come first."""

    def __init__(self) -> None:
        self._lines: list[Struct] = []
        self._previous: State | None = None

    def note(self, state: State, events: Iterable[Event]) -> None:
        self._lines += events
        if self._previous is None:
            self._lines.append(state)
        else:
            self._lines.append(deltas.diff(self._previous, state))
        self._previous = state

    def take_lines(self) -> list[Struct]:
        """Hand over the lines that have been written since they were last taken."""
        lines = self._lines
        self._lines = []
        return lines
