"""The ladder: each entrant's record, and ratings over recent games.

When a game ends, its ranks are added to the ladder's list of games, and each entrant's `Career`
counts it. Ratings are not adjusted game by game. They are fitted afresh to the whole list, which is
slow, so a `RatingJob` does it in small steps between turns. Only a finished fit changes the rows
that people see, and the room saves it before they do.

An entrant is rated on its newest games only, so that a better bot climbs quickly. An older game may
still be among an opponent's newest. It is then kept, with the entrant's key changed to that of a
"former" self: still someone to be measured against, but no longer the entrant.
"""

import math
from collections import Counter
from collections.abc import Collection, Container, Iterator, Mapping
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from ...games.snake.causes import Cause
from ...match.result import Finish
from ...names import name_key
from ...ratings.model import CENTRE, Rating, rate_in_steps
from .live_game import LiveGame

LADDER_REPLAYS = "ladder-"  # how their ids start, which is part of a stored format
RANKED_AFTER_GAMES = 10
RATED_GAMES = 100  # how many of an entrant's newest games its rating comes from
REPLAYED_GAMES = 10  # how many of them keep their replays
MAX_GAMES = 6000
MAX_NAMES = 1000
_NEWCOMERS_UNCERTAINTY = 18.0
_FORMER = "\0"  # added to a key, it makes the key of that entrant's former self

_STEPS_AT_A_TIME = 150
_BETWEEN_STEPS_S = 0.01
_SHORTEST_REST_S = 0.5
_REST_PER_GAME_S = 0.001  # a larger ladder takes longer to fit, and is fitted less often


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
    recent: list[GameNote] = []  # oldest first

    def count(self, note: GameNote, won: bool) -> None:
        self.games += 1
        if won:
            self.wins += 1
        self.late_moves += note.late_moves
        if note.cause:
            self.deaths[note.cause] = self.deaths.get(note.cause, 0) + 1
        self.recent.append(note)

    def rated_notes(self) -> list[GameNote]:
        """Return the recent games that the shown row counts. Newer ones may not be saved yet."""
        unrated = self.games - self.shown.games
        rated = max(len(self.recent) - unrated, 0)
        return self.recent[:rated]


class Ladder(Struct):
    """A ladder is saved as it stands. It knows entrants by the keys of their names."""

    careers: dict[str, Career] = {}
    games: list[dict[str, int]] = []  # the ranks in each, oldest first

    def enter(self, name: str, bot: bool = False) -> None:
        """Start a career for a name, unless it has one."""
        key = name_key(name)
        if key not in self.careers:
            self.careers[key] = Career(Row(rank=None, name=name, bot=bot))

    def has_played(self, key: str) -> bool:
        return key in self.careers and self.careers[key].games > 0

    def least_played(self, spared: Container[str]) -> str | None:
        """Return the key with the fewest games, among those that are not spared."""
        keys = [key for key in self.careers if key not in spared]
        return min(keys, key=lambda key: self.careers[key].games, default=None)

    def count(self, live: LiveGame) -> list[str]:
        """Count a finished game. Return the ids of the replays that nobody needs any more."""
        result = live.match.result()
        ranks = {}
        dropped_ids = []
        for key, name in live.names.items():
            finish = result.finishes[name]
            ranks[key] = finish.rank
            career = self.careers.get(key)
            if career is None:
                continue
            career.count(_note_game(live, key, finish), won=name == result.winner)
            if len(career.recent) > REPLAYED_GAMES:
                oldest = career.recent.pop(0)
                dropped_ids.append(oldest.id)
        self.games.append(ranks)
        return self._unneeded_replays(dropped_ids)

    def remove(self, keys: Collection[str]) -> list[str]:
        """End these careers. Return the ids of the replays that nobody needs any more."""
        dropped_ids = []
        for key in keys:
            career = self.careers.pop(key, None)
            if career:
                dropped_ids += [note.id for note in career.recent]
        if dropped_ids:
            self.games = [_make_former(game, keys) for game in self.games]
        return self._unneeded_replays(dropped_ids)

    def rows(self, present: Container[str], hidden: Container[str]) -> list[Row]:
        """Return the rows by falling rating, with the unranked after all the ranked."""
        ranked = []
        unranked = []
        for key, career in self.careers.items():
            if key in hidden:
                continue
            row = replace(career.shown, connected=key in present or career.shown.bot)
            if row.games >= RANKED_AFTER_GAMES:
                ranked.append(row)
            else:
                unranked.append(row)
        ranked.sort(key=_best_first)
        unranked.sort(key=_best_first)
        numbered = [replace(row, rank=place) for place, row in enumerate(ranked, 1)]
        return numbered + unranked

    def rate_in_steps(self) -> Iterator[None]:
        """Fit the ratings, yielding after each small step. The rows change only in the last."""
        self._age_games()
        # More games end while the fit runs, and a row must count only those that it was fitted to.
        counts = {key: (career.games, career.wins) for key, career in self.careers.items()}
        for ratings in rate_in_steps(list(self.games)):
            if ratings is None:
                yield None
            else:
                self._show_ratings(ratings, counts)

    def _show_ratings(
        self, ratings: Mapping[str, Rating], counts: Mapping[str, tuple[int, int]]
    ) -> None:
        rated = {key: ratings[key] for key in counts if key in ratings}
        if not rated:
            return
        # The fit centres on everyone, former selves included. The ladder centres on its own rows.
        mean = sum(fitted.rating for fitted in rated.values()) / len(rated)
        shift = CENTRE - mean
        for key, fitted in rated.items():
            career = self.careers.get(key)
            if career is None:
                continue  # it was removed while the fit ran
            games, wins = counts[key]
            career.shown = replace(
                career.shown,
                rating=round(fitted.rating + shift, 2),
                uncertainty=fitted.uncertainty,
                games=games,
                wins=wins,
            )

    def _age_games(self) -> None:
        """Hand each entrant's older games to its former self, and drop those that rate nobody."""
        entrants = {key for key, career in self.careers.items() if not career.shown.bot}
        games_seen = Counter[str]()
        kept = []
        for game in reversed(self.games[-MAX_GAMES:]):
            playing = entrants.intersection(game)
            too_old_for = []
            for key in playing:
                games_seen[key] += 1
                if games_seen[key] > RATED_GAMES:
                    too_old_for.append(key)
            if len(too_old_for) < len(playing):
                kept.append(_make_former(game, too_old_for) if too_old_for else game)
        kept.reverse()
        self.games = kept

    def _unneeded_replays(self, ids: Collection[str]) -> list[str]:
        """Return those of the ids that are in nobody's recent games, once each."""
        if not ids:
            return []
        needed = {note.id for career in self.careers.values() for note in career.recent}
        return [id for id in dict.fromkeys(ids) if id not in needed]


def _note_game(live: LiveGame, key: str, finish: Finish) -> GameNote:
    if finish.deaths:
        turns = finish.deaths[-1].tick
        last_alive = turns - 1
    else:
        turns = live.match.tick
        last_alive = turns
    return GameNote(
        id=live.id,
        rank=finish.rank,
        snakes=len(live.names),
        cause=finish.cause,
        tick=live.view.first_tick + last_alive,
        turns=turns,
        late_moves=live.late_moves[key],
    )


def _make_former(game: Mapping[str, int], keys: Container[str]) -> dict[str, int]:
    """Return a game's ranks, with these entrants replaced by their former selves."""
    ranks = {}
    for key, rank in game.items():
        if key in keys:
            ranks[key + _FORMER] = rank
        else:
            ranks[key] = rank
    return ranks


def _best_first(row: Row) -> tuple[float, str]:
    return -row.rating, row.name


class RatingJob:
    """Fits a ladder's ratings between turns, a little at a time, and rests between fits."""

    def __init__(self, ladder: Ladder) -> None:
        self.due = math.inf
        self._ladder = ladder
        self._fit: Iterator[None] | None = None  # the one under way
        self._stale = False  # the ladder has changed since the latest fit began
        self._rest_ends_at = 0.0

    def note_change(self, now: float) -> None:
        self._stale = True
        if self._fit is None:
            self.due = max(now, self._rest_ends_at)

    def work(self, now: float) -> bool:
        """Take a few steps. Return whether they finished a fit, so that the rows are new."""
        if self._fit is None:
            self._fit = self._ladder.rate_in_steps()
            self._stale = False
        steps_taken = len(list(islice(self._fit, _STEPS_AT_A_TIME)))
        if steps_taken == _STEPS_AT_A_TIME:
            self.due = now + _BETWEEN_STEPS_S
            return False
        self._fit = None
        self._rest_ends_at = now + _SHORTEST_REST_S + _REST_PER_GAME_S * len(self._ladder.games)
        self.due = self._rest_ends_at if self._stale else math.inf
        return True
