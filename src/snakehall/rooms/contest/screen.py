"""What spectators see: one featured game at a time."""

import math

from msgspec.structs import replace

from ...replays.state import Event, State, Status
from .live_game import LiveGame
from .messages import ContestFrame
from .rules import ContestRules

# In ticks at the watching pace.
_ENDING_TICKS = 8
_BRACKET_TICKS = 20


class Screen:
    def __init__(self, rules: ContestRules) -> None:
        self.tick_ms, self.paused, self.tick = rules.tick_ms, False, 0
        self.featured: LiveGame | None = None
        self.clear_at = math.inf  # when the last position of a game makes way
        self.free_at = 0.0  # when the next may be featured
        self._empty = State(0, rules.board_width, rules.board_height, (), (), Status(0))
        self._shown = self._empty

    def feature(self, live: LiveGame) -> None:
        self.featured, self.clear_at = live, math.inf

    def end_game(self, now: float, shows_bracket: bool) -> None:
        self.featured = None
        self.free_at = self.clear_at = now + _ENDING_TICKS * self.tick_ms / 1000
        self.free_at += shows_bracket * _BRACKET_TICKS * self.tick_ms / 1000

    def clear(self) -> None:
        self.featured, self.clear_at, self._shown = None, math.inf, self._empty

    def state(self) -> State:
        shown = self.featured.view.state if self.featured else self._shown
        status = Status(self.tick_ms, self.paused, restarting=self.featured is None)
        return replace(shown, tick=max(self.tick, shown.tick), status=status)

    def next_frame(self, events: tuple[Event, ...] = ()) -> ContestFrame:
        self.tick += 1
        self._shown = self.state()
        self.tick = self._shown.tick
        return ContestFrame(self._shown, events)
