"""The ladder: each entrant's record, and ratings over recent games."""

import math
from collections import Counter
from collections.abc import Collection, Container, Iterator, Sequence
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from ...games.snake.causes import Cause
from ...names import name_key
from ...ratings.model import CENTRE, rate_in_steps
from .live_game import LiveGame

RANKED_AFTER_GAMES = 10
RATED_GAMES = 100  # each entrant's newest
REPLAYED_GAMES = 10
MAX_GAMES = 6000
MAX_NAMES = 1000
_NEWCOMERS_UNCERTAINTY = 18.0
# After a key, it stands for whoever played that entrant's older games: still an opponent to be
# measured against, but no longer the entrant.
_FORMER = "\0"


class GameNote(Struct, frozen=True, gc=False):
    """How one game went for one entrant. Its id is its replay's."""

    id: str
    rank: int
    snakes: int
    cause: Cause | None
    tick: int  # the last in which it was alive
    turns: int
    late_moves: int


class Row(Struct, frozen=True, gc=False):
    rank: int | None
    name: str
    rating: float = CENTRE
    uncertainty: float = _NEWCOMERS_UNCERTAINTY
    games: int = 0
    wins: int = 0
    connected: bool = False
    bot: bool = False


class Career(Struct):
    shown: Row  # as of the last rating, which was saved before anyone saw it
    games: int = 0
    wins: int = 0
    late_moves: int = 0
    deaths: dict[Cause, int] = {}
    recent: list[GameNote] = []


class Ladder(Struct):
    """It is saved as it stands. Entrants are known by the keys of their names."""

    careers: dict[str, Career] = {}
    games: list[dict[str, int]] = []  # the ranks in each, oldest first

    def enter(self, name: str, bot: bool = False) -> None:
        self.careers.setdefault(name_key(name), Career(Row(None, name, bot=bot)))

    def has_played(self, key: str) -> bool:
        return key in self.careers and self.careers[key].games > 0

    def to_feature(self, running: Sequence[LiveGame]) -> LiveGame | None:
        """The newest of those that keep nobody long from a rank, since featuring slows a game."""

        def fewest_games(live: LiveGame) -> int:
            games = (self.careers[entrant.key].games for entrant in live.present.values())
            return min(RANKED_AFTER_GAMES, *games)

        playing = (live for live in reversed(running) if live.present)
        return max(playing, key=fewest_games, default=None)

    def count(self, live: LiveGame) -> list[str]:
        """Returns the replays that nobody needs any more."""
        result = live.match.result()
        finishes = {key: result.finishes[name] for key, name in live.names.items()}
        self.games.append({key: finish.rank for key, finish in finishes.items()})
        dropped = []
        for key, finish in finishes.items():
            career = self.careers.get(key)
            if career is None:
                continue
            turns = finish.deaths[-1].tick if finish.deaths else result.ticks
            last_alive = turns - 1 if finish.deaths else turns
            note = GameNote(
                id=live.id,
                rank=finish.rank,
                snakes=len(finishes),
                cause=finish.cause,
                tick=live.view.first_tick + last_alive,
                turns=turns,
                late_moves=live.late_moves[key],
            )
            career.games += 1
            if finish.name == result.winner:
                career.wins += 1
            career.late_moves += note.late_moves
            if note.cause:
                career.deaths[note.cause] = career.deaths.get(note.cause, 0) + 1
            career.recent.append(note)
            if len(career.recent) > REPLAYED_GAMES:
                dropped.append(career.recent.pop(0).id)
        return self._unneeded(dropped)

    def remove(self, keys: Collection[str]) -> list[str]:
        """Returns the replays that nobody needs any more."""
        notes = [
            note for key in keys if key in self.careers for note in self.careers.pop(key).recent
        ]
        if notes:
            self.games = [
                {k + _FORMER * (k in keys): r for k, r in game.items()} for game in self.games
            ]
        return self._unneeded([note.id for note in notes])

    def rows(self, present: Container[str], hidden: Container[str]) -> list[Row]:
        """Best first, and the unranked last."""
        rows = [
            replace(career.shown, connected=key in present or career.shown.bot)
            for key, career in self.careers.items()
            if key not in hidden
        ]
        rows.sort(key=lambda row: (row.games < RANKED_AFTER_GAMES, -row.rating, row.name))
        return [
            replace(row, rank=n) if row.games >= RANKED_AFTER_GAMES else row
            for n, row in enumerate(rows, 1)
        ]

    def rate_in_steps(self) -> Iterator[None]:
        """The rows change only in its last step."""
        self._age_games()
        counts = {key: (career.games, career.wins) for key, career in self.careers.items()}
        for ratings in rate_in_steps(self.games[:]):
            if ratings is None:
                yield None
        rated = {key: ratings[key] for key in counts if ratings and key in ratings}
        shift = CENTRE - sum(rating for rating, _ in rated.values()) / max(len(rated), 1)
        for key, (rating, error) in rated.items():
            if career := self.careers.get(key):
                games, wins = counts[key]
                career.shown = replace(
                    career.shown,
                    rating=round(rating + shift, 2),
                    uncertainty=error,
                    games=games,
                    wins=wins,
                )

    def _age_games(self) -> None:
        seen, kept = Counter[str](), []
        entrants = {key for key, career in self.careers.items() if not career.shown.bot}
        for game in reversed(self.games[-MAX_GAMES:]):
            for key in (playing := entrants.intersection(game)).copy():
                seen[key] += 1
                if seen[key] > RATED_GAMES:
                    game = {k + _FORMER * (k == key): rank for k, rank in game.items()}
                    playing.remove(key)
            if playing:
                kept.append(game)
        self.games = kept[::-1]

    def _unneeded(self, ids: list[str]) -> list[str]:
        needed = (
            {note.id for career in self.careers.values() for note in career.recent} if ids else ()
        )
        return [id for id in dict.fromkeys(ids) if id not in needed]


_STEPS_AT_A_TIME = 150
_BETWEEN_STEPS_S = 0.01
_SHORTEST_REST_S = 0.5
_REST_PER_GAME_S = 0.001  # a larger ladder takes longer to fit, and is fitted less often


class RatingJob:
    def __init__(self, ladder: Ladder) -> None:
        self.due = math.inf
        self._ladder = ladder
        self._steps: Iterator[None] | None = None
        self._stale = False
        self._rested_at = 0.0

    def note_change(self, now: float) -> None:
        self._stale = True
        if self._steps is None:
            self.due = max(now, self._rested_at)

    def work(self, now: float) -> bool:
        """Whether the ladder has new rows."""
        if self._steps is None:
            self._steps, self._stale = self._ladder.rate_in_steps(), False
        if len(list(islice(self._steps, _STEPS_AT_A_TIME))) == _STEPS_AT_A_TIME:
            self.due = now + _BETWEEN_STEPS_S
            return False
        self._steps = None
        self._rested_at = now + _SHORTEST_REST_S + _REST_PER_GAME_S * len(self._ladder.games)
        self.due = self._rested_at if self._stale else math.inf
        return True
