"""What spectators see: one featured game at a time, slowed so that they can follow it."""

import math
from collections.abc import Mapping, Sequence

from msgspec import UNSET
from msgspec.structs import replace

from ...replays.state import Event, State, Status
from .ladder import RANKED_AFTER_GAMES, Career
from .live_game import LiveGame
from .messages import ContestFrame
from .rules import ContestRules

# How long a game's last position stays, and then a final's bracket, in ticks at the watching pace.
_ENDING_TICKS = 8
_BRACKET_TICKS = 20


class Screen:
    def __init__(self, rules: ContestRules) -> None:
        self.tick_ms = rules.tick_ms  # the watching pace
        self.paused = False
        self.tick = 0  # of the latest frame
        self.featured: LiveGame | None = None
        self.clear_at = math.inf  # when the last position of a game makes way
        self.free_at = 0.0  # when the next game may be featured
        self._min_move_ms = rules.min_move_ms
        self._empty = State(
            tick=0,
            width=rules.board_width,
            height=rules.board_height,
            foods=(),
            snakes=(),
            status=Status(tick_ms=0),
            hazards=() if rules.shrink_every_ticks else UNSET,
        )
        self._shown = self._empty

    def feature(self, live: LiveGame) -> None:
        self.featured = live
        self.clear_at = math.inf

    def pace(self, live: LiveGame, watched: bool) -> None:
        """Slow a game down if it is featured and anyone watches, and else let it run."""
        pace_ms = self._min_move_ms
        if watched and live is self.featured:
            pace_ms = max(pace_ms, self.tick_ms)
        live.pace_s = pace_ms / 1000
        live.update_due()

    def set_speed(self, tick_ms: int, now: float) -> None:
        self.tick_ms = tick_ms
        self.free_at = min(self.free_at, now + tick_ms / 1000)

    def end_game(self, ended_at: float, shows_bracket: bool) -> None:
        """Stop featuring a game, but leave its last position up for a while."""
        self.featured = None
        self.clear_at = ended_at + _ENDING_TICKS * self.tick_ms / 1000
        self.free_at = self.clear_at
        if shows_bracket:
            self.free_at += _BRACKET_TICKS * self.tick_ms / 1000

    def clear(self) -> None:
        self.featured = None
        self.clear_at = math.inf
        self._shown = self._empty

    def state(self) -> State:
        shown = self.featured.view.state if self.featured else self._shown
        status = Status(self.tick_ms, self.paused, restarting=self.featured is None)
        return replace(shown, tick=max(self.tick, shown.tick), status=status)

    def next_frame(self, events: tuple[Event, ...] = ()) -> ContestFrame:
        """Return a frame whose tick is above the last one's, even if its game is another."""
        self.tick += 1
        self._shown = self.state()
        self.tick = self._shown.tick
        return ContestFrame(self._shown, events)


def choose_featured(running: Sequence[LiveGame], careers: Mapping[str, Career]) -> LiveGame | None:
    """Choose the ladder game to show.

    Showing a game slows it, so prefer one whose entrants are already ranked, and then the newest.
    """

    def progress_to_rank(live: LiveGame) -> int:
        if all(entrant.sitting_out for entrant in live.present.values()):
            return -1
        fewest_games = min(careers[key].rated_games for key in live.present)
        return min(fewest_games, RANKED_AFTER_GAMES)

    newest_first = [live for live in reversed(running) if live.present]
    return max(newest_first, key=progress_to_rank, default=None)
