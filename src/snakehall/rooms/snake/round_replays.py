"""Recording a room's timed rounds."""

from ...games.snake.rules import SnakeRules
from ...replays import deltas
from ...replays.files import VERSION, Header
from ...replays.state import State
from ...results import Result
from ..effects import ReplayLines
from .frames import SnakeFrame


class Recorder:
    """Records each round, from its countdown to the first frame of its podium."""

    def __init__(self, room: str, rules: SnakeRules) -> None:
        self._room = room
        self._rules = rules
        self._recording: tuple[str, State] | None = None  # its id, and its last state

    def record(self, frame: SnakeFrame) -> list[ReplayLines]:
        state, clock = frame.state, frame.state.status.round
        goes_on = clock is not None and clock.phase != "over"
        if self._recording:
            id, previous = self._recording
            lines = ReplayLines(id, [*frame.events, deltas.diff(previous, state)], opens=False)
        elif clock and (goes_on or any(isinstance(event, Result) for event in frame.events)):
            header = Header(VERSION, clock.id, self._room, self._rules)
            lines = ReplayLines(clock.id, [header, *frame.events, state], opens=True)
        else:
            return []
        self._recording = (lines.id, state) if goes_on else None
        return [lines]
