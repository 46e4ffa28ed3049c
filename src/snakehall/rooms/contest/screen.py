"""What spectators see: one featured game at a time, slowed so that they can follow it."""

import math
from collections.abc import Mapping

from msgspec import UNSET
from msgspec.structs import replace

from ...replays.state import Event, State, Status
from .checkpoint import ContestCheckpoint
from .games import Games
from .ladder import RANKED_AFTER_GAMES, Career
from .live_game import LiveGame
from .messages import ContestFrame
from .rules import ContestRules

# How long a game's last position stays, and then a final's bracket, in ticks at the watching pace.
_ENDING_TICKS = 8
_BRACKET_TICKS = 20


class Screen:
    def __init__(self, rules: ContestRules, games: Games) -> None:
        self.tick_ms = rules.tick_ms  # the watching pace
        self.paused = False
        self.featured: LiveGame | None = None
        self.free_at = 0.0  # when the next game may be featured
        self.frames: list[ContestFrame] = []  # those that the room has yet to send
        self._rules = rules
        self._games = games
        self._is_watched = False
        self._tick = 0  # of the latest frame
        self._clear_at = math.inf  # when the last position of a game makes way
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

    def restore(self, saved: ContestCheckpoint) -> None:
        self._tick = self._games.tick
        self.paused = saved.paused
        # The host's speed lasts until the config's own is changed.
        if saved.configured_tick_ms == self._rules.tick_ms:
            self.tick_ms = saved.tick_ms

    def state(self) -> State:
        shown = self.featured.view.state if self.featured else self._shown
        status = Status(self.tick_ms, self.paused, restarting=self.featured is None)
        return replace(shown, tick=max(self._tick, shown.tick), status=status)

    def show(self, events: tuple[Event, ...] = ()) -> None:
        """Make a frame, if anyone watches. Its tick is above the last one's, whatever its game."""
        if not self._is_watched:
            return
        self._tick += 1
        self._shown = self.state()
        self._tick = self._shown.tick
        self._games.tick = max(self._games.tick, self._tick)
        self.frames.append(ContestFrame(self._shown, events))

    def take_frames(self) -> list[ContestFrame]:
        frames = self.frames
        self.frames = []
        return frames

    def note_watching(self, is_watched: bool, keeps_game: bool) -> None:
        """Note whether anyone watches. If not, the featured game goes, unless it `keeps_game`."""
        self._is_watched = is_watched
        featured = self.featured
        if featured and not is_watched and not keeps_game:
            self.clear()
            self._pace(featured)
        self.show()

    def feature(self, live: LiveGame) -> None:
        self.featured = live
        self._clear_at = math.inf
        self._pace(live)
        self.show()

    def wants_a_game(self, now: float) -> bool:
        return self._is_watched and not self.featured and self.free_at <= now

    def feature_a_programs_game(self, careers: Mapping[str, Career]) -> None:
        """Feature a ladder game that has a program in it, if there is one.

        Showing a game slows it, so prefer one whose entrants are ranked, and then the newest.
        """

        def progress_to_rank(live: LiveGame) -> int:
            if all(entrant.sitting_out for entrant in live.present.values()):
                return -1
            fewest_games = min(careers[member].rated_games for member in live.present)
            return min(fewest_games, RANKED_AFTER_GAMES)

        newest_first = [live for live in reversed(self._games.running) if live.present]
        if newest_first:
            self.feature(max(newest_first, key=progress_to_rank))

    def show_step(self, live: LiveGame, now: float, shows_bracket: bool) -> None:
        """Show the featured game's new position, and let the game go if it was its last."""
        self.show(tuple(live.view.events))
        if live.over:
            # With nobody watching, the ending is over as soon as it begins.
            self._end_game(now if self._is_watched else -math.inf, shows_bracket)
        self._pace(live)

    def advance(self, now: float) -> float:
        """Clear an ending that has had its time, and return when the screen is next due."""
        if self._clear_at <= now:
            self.clear_ending()
        return min(self._clear_at, self.free_at if self.free_at > now else math.inf)

    def change_stage(self, now: float, shows_bracket: bool) -> None:
        self.paused = False
        self._end_game(now, shows_bracket)
        self.clear()

    def set_speed(self, tick_ms: int, now: float) -> None:
        self.tick_ms = tick_ms
        self.free_at = min(self.free_at, now + tick_ms / 1000)
        if self.featured:
            self._pace(self.featured)

    def clear(self) -> None:
        self.featured = None
        self._clear_at = math.inf
        self._shown = self._empty

    def clear_ending(self) -> None:
        """Take down the last position of a finished game, if that is what is shown."""
        if not self.featured:
            self.clear()
            self.show()

    def _end_game(self, ended_at: float, shows_bracket: bool) -> None:
        """Stop featuring a game, but leave its last position up for a while."""
        self.featured = None
        self._clear_at = ended_at + _ENDING_TICKS * self.tick_ms / 1000
        self.free_at = self._clear_at
        if shows_bracket:
            self.free_at += _BRACKET_TICKS * self.tick_ms / 1000

    def _pace(self, live: LiveGame) -> None:
        """Slow a game down if it is featured and anyone watches, and else let it run."""
        is_shown = self._is_watched and live is self.featured
        live.pace_s = self.tick_ms / 1000 if is_shown else 0
        live.update_due()
