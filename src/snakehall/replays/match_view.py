"""A match as its spectators see it: live, and afterwards as a replay."""

from collections.abc import Container, Sequence

from msgspec import Struct
from msgspec.structs import replace

from ..match.match import Match
from ..results import Placing, Result
from .files import VERSION, CastMember, Header
from .recorder import Recorder
from .snapshot import MatchSnapshots
from .state import LEADERS, STRUCTS, Crown, Death, Event, RoundClock, State, Status


class MatchView:
    """Has the `state` of a match, and the `events` that led to it. Refresh it after each step."""

    def __init__(
        self, match: Match, bots: Container[str] = (), ids: Sequence[int] = (), first_tick: int = 0
    ) -> None:
        self._first_tick = first_tick  # the tick that the first state is shown under
        self._match = match
        self._bots = bots
        self._snapshots = MatchSnapshots(STRUCTS, match, bots, ids)
        self._status = Status(match.move_ms)
        self.refresh()

    def refresh(self) -> None:
        match = self._match
        self.state: State = self._snapshots.take(self._first_tick + match.tick, self._status)
        self.events: list[Event] = []
        for name, cause in match.deaths.items():
            self.events.append(Death(name, cause))
        for name in match.crowned:
            self.events.append(Crown(name, match.crowns[name]))


class RecordedMatch(MatchView):
    """A view that keeps all that it has shown. Its replay counts the ticks from 0."""

    def __init__(
        self, match: Match, bots: Container[str] = (), ids: Sequence[int] = (), first_tick: int = 0
    ) -> None:
        self._recorder = Recorder()
        super().__init__(match, bots, ids, first_tick)

    def refresh(self) -> None:
        super().refresh()
        state = self.state
        if self._first_tick:
            state = replace(state, tick=self._match.tick)
        self._recorder.note(state, self.events)

    def take_lines(self) -> list[Struct]:
        """Hand over the game itself, once it is over, for `replay`."""
        return self._recorder.take_lines()

    def replay(
        self,
        id: str,
        room: str,
        lines: list[Struct],
        title: str = "",
        cast: tuple[CastMember, ...] = (),
    ) -> list[Struct]:
        """Put a header before a game's lines, and its podium at the end.

        The title says what the game was for. It names no player: those who show it add them.
        """
        rules = self._match.rules.of_one_game()
        placings = self._placings()
        podium = RoundClock(id, "over", 0, placings[:LEADERS], placings[LEADERS:])
        move_ms = 0 if self._match.move_ms == rules.tick_ms else self._match.move_ms
        first, *middle, last = lines
        return [
            Header(VERSION, id, room, rules, title, cast, move_ms),
            # A replay is watched at the pace of the rules, however long the players had.
            replace(first, status=Status(rules.tick_ms)),
            *middle,
            Result(id, placings),
            replace(last, status=Status(rules.tick_ms, round=podium)),
        ]

    def _placings(self) -> tuple[Placing, ...]:
        placings = [
            Placing(
                rank=finish.rank,
                name=finish.name,
                crowns=finish.crowns,
                food=finish.food,
                deaths=len(finish.deaths),
                bot=finish.name in self._bots,
            )
            for finish in self._match.result().finishes.values()
        ]
        return tuple(sorted(placings, key=lambda placing: placing.rank))
