"""Which of a room's frames are recorded: each round, from its countdown to its podium."""

from ...games.snake.rules import SnakeRules
from ...replays.files import VERSION, Header
from ...replays.recorder import Recorder
from ...results import Result
from ..effects import ReplayLines
from .frames import SnakeFrame


class RoundReplays:
    def __init__(self, room: str, rules: SnakeRules) -> None:
        self._room = room
        self._rules = rules
        self._round_id: str | None = None  # of the round that is being recorded
        self._recorder = Recorder()

    def record(self, frame: SnakeFrame) -> list[ReplayLines]:
        """Return what this frame adds to a replay, which outside a round is nothing."""
        clock = frame.state.status.round
        goes_on = clock is not None and clock.phase != "over"
        has_result = any(isinstance(event, Result) for event in frame.events)
        if self._round_id is not None:
            lines = ReplayLines(self._round_id, [], opens=False)
        elif clock and (goes_on or has_result):
            header = Header(VERSION, clock.id, self._room, self._rules)
            lines = ReplayLines(clock.id, [header], opens=True)
            self._recorder = Recorder()
        else:
            return []
        self._recorder.note(frame.state, frame.events)
        lines.messages.extend(self._recorder.take_lines())
        self._round_id = lines.id if goes_on else None
        return [lines]
