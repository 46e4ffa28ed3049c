"""The ladder: each entrant's record and rating.

When a game ends, each entrant's `Career` counts it, and its belief is updated by whom it finished
above. The house bots' ratings are fixed, and everyone else's is measured from theirs. So a rating
means the same on any day, and nothing changes it but its entrant's own games.

People see a career's `shown` row, which lags a moment behind. The room `publish`es the rows at
intervals, and saves them before anyone can look.
"""

from collections.abc import Collection, Mapping

from msgspec import Struct
from msgspec.structs import replace

from ...games.snake.causes import Cause
from ...match.result import Finish
from ...names import name_key
from ...ratings.belief import Belief, Meeting, after_game, rating_of
from ...ratings.model import Rating
from ..seats import Seats
from .live_game import Entrant, LiveGame

LADDER_REPLAYS = "ladder-"  # how their ids start, which is part of a stored format
RANKED_AFTER_GAMES = 5
TRIAL_TICKS = 200  # those first games stop here, so that a long life does not delay a rank
REPLAYED_GAMES = 10  # how many of an entrant's newest games keep their replays
# The gaps are about those that a tournament of `battle` finds. Stored ratings rest on these.
HOUSE_RATINGS = {"random": 18.0, "greedy": 20.0, "careful": 27.0, "expert": 45.0}
_NEWCOMER = rating_of(None)

_SHORTEST_REST_S = 0.5
_REST_PER_NAME_S = 0.01  # a larger ladder takes longer to save, and is published less often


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
    rating: float = _NEWCOMER.rating
    uncertainty: float = _NEWCOMER.uncertainty
    games: int = 0
    wins: int = 0
    connected: bool = False
    bot: bool = False
    sitting_out: bool = False
    protected: bool = False  # nobody but its owner can play under the name


class Career(Struct):
    shown: Row  # as it was last published
    is_ranked: bool = False  # as it was last published
    rating: Rating = _NEWCOMER
    belief: Belief | None = None  # a house bot has none
    rated_games: int = 0  # fewer than `games` if an earlier release counted some on its own scale
    games: int = 0
    wins: int = 0
    late_moves: int = 0
    deaths: dict[Cause, int] = {}
    recent: list[GameNote] = []  # oldest first

    def count(self, note: GameNote, won: bool) -> None:
        self.games += 1
        self.rated_games += 1
        if won:
            self.wins += 1
        self.late_moves += note.late_moves
        if note.cause:
            self.deaths[note.cause] = self.deaths.get(note.cause, 0) + 1
        self.recent.append(note)

    def publish(self) -> None:
        self.shown = replace(
            self.shown,
            rating=self.rating.rating,
            uncertainty=self.rating.uncertainty,
            games=self.games,
            wins=self.wins,
        )
        self.is_ranked = self.games >= RANKED_AFTER_GAMES

    def shown_notes(self) -> list[GameNote]:
        """Return the recent games that the shown row counts. Newer ones may not be saved yet."""
        unpublished = self.games - self.shown.games
        published = max(len(self.recent) - unpublished, 0)
        return self.recent[:published]


class Ladder(Struct):
    """A ladder is saved as it stands. It knows entrants by the keys of their names."""

    careers: dict[str, Career] = {}

    @property
    def rest_s(self) -> float:
        """How long to leave between one publishing and the next."""
        return _SHORTEST_REST_S + _REST_PER_NAME_S * len(self.careers)

    def enter(self, name: str) -> None:
        """Start a career for a name, unless it has one."""
        key = name_key(name)
        if key not in self.careers:
            self.careers[key] = Career(Row(rank=None, name=name))

    def rename(self, old_key: str, name: str) -> None:
        career = self.careers.pop(old_key)
        career.shown = replace(career.shown, name=name)
        self.careers[name_key(name)] = career

    def enter_house_bot(self, name: str, kind: str) -> None:
        rating = Rating(HOUSE_RATINGS[kind], uncertainty=0.0)
        row = Row(None, name, rating.rating, rating.uncertainty, bot=True)
        self.careers.setdefault(name, Career(row)).rating = rating

    def rating(self, key: str) -> float:
        return self.careers[key].rating.rating

    def is_newcomer(self, key: str) -> bool:
        return self.careers[key].rated_games < RANKED_AFTER_GAMES

    def has_played(self, key: str) -> bool:
        return key in self.careers and self.careers[key].games > 0

    def counted_in(self, live: LiveGame) -> list[str]:
        """Return the keys of those for whom a game counts. To beat a silent entrant is no win."""
        keys = [key for key in live.names if key in self.careers and key not in live.silent]
        return keys if len(keys) > 1 and not live.is_unplayed else []

    def count(self, live: LiveGame) -> list[str]:
        """Count a finished game. Return the ids of the replays that nobody needs any more."""
        result = live.match.result()
        finishes = {key: result.finishes[live.names[key]] for key in self.counted_in(live)}
        self._rate({key: finish.rank for key, finish in finishes.items()})
        dropped_ids = []
        for key, finish in finishes.items():
            career = self.careers[key]
            career.count(_note_game(live, key, finish), won=finish.name == result.winner)
            if len(career.recent) > REPLAYED_GAMES:
                oldest = career.recent.pop(0)
                dropped_ids.append(oldest.id)
        return self._unneeded_replays(dropped_ids)

    def publish(self) -> None:
        """Bring up to date the rows of those who have played since the last time."""
        for career in self.careers.values():
            if career.games > career.shown.games:
                career.publish()

    def remove(self, keys: Collection[str]) -> list[str]:
        """End these careers. Return the ids of the replays that nobody needs any more."""
        dropped_ids = []
        for key in keys:
            career = self.careers.pop(key, None)
            if career:
                dropped_ids += [note.id for note in career.recent]
        return self._unneeded_replays(dropped_ids)

    def rows(self, present: Mapping[str, Entrant], seats: Seats) -> list[Row]:
        """Return the rows by falling rating, with the unranked after all the ranked.

        A name that has never played has a row only while it is connected.
        """
        ranked = []
        unranked = []
        for key, career in self.careers.items():
            connected = key in present or career.shown.bot
            if key in seats.removed or not (connected or career.games):
                continue
            owner = seats.owner_of(key)
            row = replace(
                career.shown,
                connected=connected,
                sitting_out=key in present and present[key].sitting_out,
                protected=career.shown.bot or bool(owner and owner.lock),
            )
            if career.is_ranked:
                ranked.append(row)
            else:
                unranked.append(row)
        ranked.sort(key=_best_first)
        unranked.sort(key=_best_first)
        numbered = [replace(row, rank=place) for place, row in enumerate(ranked, 1)]
        return numbered + unranked

    def _rate(self, ranks: Mapping[str, int]) -> None:
        before = {key: self.rating(key) for key in ranks}
        for key, rank in ranks.items():
            career = self.careers[key]
            if career.shown.bot:
                continue
            meetings = [
                Meeting(before[other], _share(rank, others_rank))
                for other, others_rank in ranks.items()
                if other != key
            ]
            career.belief = after_game(career.belief, meetings)
            career.rating = rating_of(career.belief)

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
        tick=last_alive,
        turns=turns,
        late_moves=live.late_moves[key],
    )


def _share(rank: int, others_rank: int) -> float:
    if rank == others_rank:
        return 0.5
    return 1.0 if rank < others_rank else 0.0


def _best_first(row: Row) -> tuple[float, str]:
    return -row.rating, row.name
