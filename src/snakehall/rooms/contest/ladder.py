"""The ladder: each entrant's record and rating.

When a game ends, each entrant's `Career` counts it, and its belief is updated by whom it finished
above. The house bots' ratings are fixed, and everyone else's is measured from theirs. So a rating
means the same on any day, and nothing changes it but its entrant's own games.

People see a career's `shown` row, which lags a moment behind. The room `publish`es the rows at
intervals, and saves them before anyone can look.
"""

from collections.abc import Collection, Container, Mapping

from msgspec import Struct
from msgspec.structs import replace

from ...games.snake.causes import Cause
from ...ratings.belief import Belief, Meeting, after_game, rating_of
from ...ratings.model import Rating
from ..seats import Seats
from .game_result import GameNote, GameResult
from .live_game import Entrant

LADDER_REPLAYS = "ladder-"  # how their ids start, which is part of a stored format
RANKED_AFTER_GAMES = 5
REPLAYED_GAMES = 10  # how many of an entrant's newest games keep their replays
# The gaps are about those that a tournament of `battle` finds. Stored ratings rest on these.
HOUSE_RATINGS = {"random": 18.0, "greedy": 20.0, "careful": 27.0, "expert": 45.0}
_NEWCOMER = rating_of(None)

_SHORTEST_REST_S = 0.5
_REST_PER_NAME_S = 0.01  # a larger ladder takes longer to save, and is published less often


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
    shown: Row = Row(rank=None, name="")  # as it was last published; the roster has her name
    is_ranked: bool = False  # as it was last published
    rating: Rating = _NEWCOMER
    belief: Belief | None = None  # a house bot has none
    rated_games: int = 0  # fewer than `games` if an earlier release counted some on its own scale
    games: int = 0
    wins: int = 0
    late_moves: int = 0
    deaths: dict[Cause, int] = {}
    recent: list[GameNote] = []  # oldest first
    is_veteran: bool = False  # she played before the ladder last started afresh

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
    """A ladder is saved as it stands. Its careers are by member, in the order of their coming."""

    careers: dict[str, Career] = {}

    @property
    def rest_s(self) -> float:
        """How long to leave between one publishing and the next."""
        return _SHORTEST_REST_S + _REST_PER_NAME_S * len(self.careers)

    def enter(self, member: str) -> None:
        """Start a career for a member, unless she has one."""
        if member not in self.careers:
            self.careers[member] = Career()

    def enter_house_bot(self, name: str, kind: str) -> None:
        rating = Rating(HOUSE_RATINGS[kind], uncertainty=0.0)
        row = Row(None, name, rating.rating, rating.uncertainty, bot=True)
        self.careers.setdefault(name, Career(row)).rating = rating

    def rating(self, member: str) -> float:
        return self.careers[member].rating.rating

    def is_newcomer(self, member: str) -> bool:
        return self.careers[member].rated_games < RANKED_AFTER_GAMES

    def has_played(self, member: str) -> bool:
        career = self.careers.get(member)
        return career is not None and (career.games > 0 or career.is_veteran)

    def counted_in(self, result: GameResult) -> list[str]:
        """Return those for whom a game counts. To beat a silent entrant is no win."""
        members = [
            each for each in result.notes if each in self.careers and each not in result.silent
        ]
        return members if len(members) > 1 and not result.is_unplayed else []

    def count(self, result: GameResult) -> list[str]:
        """Count a finished game. Return the ids of the replays that nobody needs any more."""
        notes = {member: result.notes[member] for member in self.counted_in(result)}
        self._rate({member: note.rank for member, note in notes.items()})
        dropped_ids = []
        for member, note in notes.items():
            career = self.careers[member]
            career.count(note, won=member == result.winner)
            if len(career.recent) > REPLAYED_GAMES:
                oldest = career.recent.pop(0)
                dropped_ids.append(oldest.id)
        return self._unneeded_replays(dropped_ids)

    def publish(self) -> None:
        """Bring up to date the rows of those who have played since the last time."""
        for career in self.careers.values():
            if career.games > career.shown.games:
                career.publish()

    def remove(self, members: Collection[str]) -> list[str]:
        """End these careers. Return the ids of the replays that nobody needs any more."""
        dropped_ids = []
        for member in members:
            career = self.careers.pop(member, None)
            if career:
                dropped_ids += [note.id for note in career.recent]
        return self._unneeded_replays(dropped_ids)

    def start_afresh(self, staying: Container[str]) -> list[str]:
        """Forget every game. Return the ids of the replays, which nobody needs any more."""
        dropped_ids = [note.id for career in self.careers.values() for note in career.recent]
        self.careers = {
            member: Career(is_veteran=member in staying and self.has_played(member))
            for member, career in self.careers.items()
            if not career.shown.bot
        }
        return self._unneeded_replays(dropped_ids)

    def rows(self, present: Mapping[str, Entrant], seats: Seats) -> dict[str, Row]:
        """Return each member's row, by falling rating, with the unranked after all the ranked.

        Someone who has no game here has a row only while she is connected.
        """
        rows = {}
        for member, career in self.careers.items():
            name = seats.roster.name_of(member)
            connected = member in present or career.shown.bot
            if (connected or career.games) and not seats.is_removed(name):
                rows[member] = replace(
                    career.shown,
                    name=name,
                    connected=connected,
                    sitting_out=member in present and present[member].sitting_out,
                    protected=career.shown.bot or seats.roster.is_protected(member),
                )
        best_first = sorted(rows, key=lambda member: (-rows[member].rating, rows[member].name))
        ranked = [member for member in best_first if self.careers[member].is_ranked]
        numbered = {member: replace(rows[member], rank=n) for n, member in enumerate(ranked, 1)}
        return numbered | {member: rows[member] for member in best_first if member not in numbered}

    def _rate(self, ranks: Mapping[str, int]) -> None:
        before = {member: self.rating(member) for member in ranks}
        for member, rank in ranks.items():
            career = self.careers[member]
            if career.shown.bot:
                continue
            meetings = [
                Meeting(before[other], _share(rank, others_rank))
                for other, others_rank in ranks.items()
                if other != member
            ]
            career.belief = after_game(career.belief, meetings)
            career.rating = rating_of(career.belief)

    def _unneeded_replays(self, ids: Collection[str]) -> list[str]:
        """Return those of the ids that are in nobody's recent games, once each."""
        if not ids:
            return []
        needed = {note.id for career in self.careers.values() for note in career.recent}
        return [id for id in dict.fromkeys(ids) if id not in needed]


def _share(rank: int, others_rank: int) -> float:
    if rank == others_rank:
        return 0.5
    return 1.0 if rank < others_rank else 0.0
