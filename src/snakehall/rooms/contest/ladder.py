"""The ladder: each entrant's record and rating.

When a game ends, each entrant's `Career` counts it, and its belief is updated by whom it finished
above. A meeting counts only if the opponent's strength is known. A house bot's is fixed. An entry
never changes, so it is known to those near it; across a wide gap, a result says more about the
company than about either. A program may have changed, so nobody is rated against it. So a rating
means the same in any class, and nothing changes it but its entrant's own games.

People see a career's `shown` row, which lags a moment behind. The room `publish`es the rows at
intervals, and saves them before anyone can look.
"""

from collections.abc import Collection, Container, Mapping

from msgspec import Struct
from msgspec.structs import replace

from ...games.snake.causes import Cause
from ...ratings.belief import Belief, Meeting, after_game, of_a_new_version, rating_of
from ...ratings.model import Rating
from ..seats import Seats
from .entry import Entry
from .game_result import GameNote, GameResult
from .live_game import Entrant

LADDER_REPLAYS = "ladder-"  # how their ids start, which is part of a stored format
RANKED_AFTER_GAMES = 5
REPLAYED_GAMES = 10  # how many of an entrant's newest games keep their replays
SETTLED_AFTER_GAMES = 100  # an entry then rests, and its rating stands
NEAR = 8  # points
# The gaps are about those that the benchmark `house` finds. Stored ratings rest on these.
HOUSE_RATINGS = {
    "battle": {"random": 18.0, "greedy": 20.0, "careful": 27.0, "expert": 45.0},
    "royale": {"random": 16.0, "greedy": 20.0, "careful": 27.0, "expert": 42.0},
    "constrictor": {"random": 22.0, "greedy": 23.0, "careful": 27.0, "expert": 34.0},
}
_NEWCOMER = rating_of(None)
_MOST_FAILURES_IN_A_ROW = 5
# Five games cannot undo more than this, and a weak entry would rank high on a strong one's record.
_MOST_INHERITED = 27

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
    hosted: bool = False  # the server plays her entry
    settled: bool = False
    sure_rating: float = 0  # the rating less its uncertainty, by which the ladder is sorted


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
    entry: Entry | None = None  # if there is one, this record is that entry's alone

    @property
    def has_entry(self) -> bool:
        return self.entry is not None and not self.entry.is_withdrawn

    @property
    def games_to_settle(self) -> int:
        return SETTLED_AFTER_GAMES - self.games

    @property
    def is_settled(self) -> bool:
        return self.entry is not None and self.games_to_settle <= 0

    @property
    def has_broken_entry(self) -> bool:
        return self.entry is not None and self.entry.failures >= _MOST_FAILURES_IN_A_ROW

    def is_the_one_in(self, result: GameResult, member: str) -> bool:
        """Tell whether a game was played by what this record is of, and by nothing earlier."""
        report = result.reports.get(member)
        if self.entry is None:
            return report is None
        return report is not None and report.document == self.entry.document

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
            settled=self.is_settled,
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

    def enter_house_bot(self, name: str, kind: str, preset: str) -> None:
        ratings = HOUSE_RATINGS.get(preset, HOUSE_RATINGS["battle"])
        career = self.careers.setdefault(name, Career(Row(None, name, bot=True)))
        career.rating = Rating(ratings[kind], uncertainty=0.0)
        career.publish()

    def start_again(self, member: str, entry: Entry | None) -> list[str]:
        """Give a member a new record, for an entry or else for a program.

        An entry starts from her last rating, but a program takes nothing from an entry. Return the
        ids of the replays that nobody needs any more.
        """
        old = self.careers.get(member, Career())
        inherited = min(old.rating.rating, _MOST_INHERITED)
        belief = of_a_new_version(inherited) if entry and old.belief else None
        career = Career(belief=belief, rating=rating_of(belief), entry=entry)
        career.is_veteran = self.has_played(member)
        career.publish()
        self.careers[member] = career
        return self._unneeded_replays([note.id for note in old.recent])

    def rating(self, member: str) -> float:
        return self.careers[member].rating.rating

    def entry_of(self, member: str) -> Entry:
        entry = self.careers[member].entry
        assert entry
        return entry

    def has_entry(self, member: str) -> bool:
        return member in self.careers and self.careers[member].has_entry

    def is_newcomer(self, member: str) -> bool:
        return self.careers[member].rated_games < RANKED_AFTER_GAMES

    def has_played(self, member: str) -> bool:
        career = self.careers.get(member)
        return career is not None and (career.games > 0 or career.is_veteran)

    def counted_in(self, result: GameResult, too_late: Container[str]) -> list[str]:
        """Return those for whom a game counts. To beat a silent program is no win."""
        players = [each for each in result.notes if each not in result.silent]
        counted = [each for each in players if each not in too_late and self._counts(result, each)]
        is_for_a_member = any(not self.careers[each].shown.bot for each in counted)
        return counted if is_for_a_member and len(players) > 1 else []

    def count(self, result: GameResult, counted: Collection[str], has_house: bool) -> list[str]:
        """Count a finished game. Return the ids of the replays that nobody needs any more."""
        rated = [member for member in counted if not self.careers[member].shown.bot]
        meetings = {member: self._meetings(result, member, has_house) for member in rated}
        dropped_ids = []
        for member in counted:
            career = self.careers[member]
            if member in meetings:
                may_change = career.entry is None
                career.belief = after_game(career.belief, meetings[member], may_change)
                career.rating = rating_of(career.belief)
            if career.entry:
                career.entry.note(result.reports[member])
            career.count(result.notes[member], won=member == result.winner)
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
            member: Career(
                is_veteran=member in staying and self.has_played(member),
                entry=career.entry.afresh() if career.entry else None,
            )
            for member, career in self.careers.items()
            if not career.shown.bot
        }
        return self._unneeded_replays(dropped_ids)

    def rows(
        self, present: Mapping[str, Entrant], seats: Seats, is_hosting: bool
    ) -> dict[str, Row]:
        """Return each member's row, the best first, with the unranked after all the ranked.

        Someone who has no game here has a row only while she is connected, or has an entry.
        """
        rows = {}
        for member, career in self.careers.items():
            name = seats.roster.name_of(member)
            connected = member in present or career.shown.bot
            if (connected or career.games or career.has_entry) and not seats.is_removed(name):
                is_silent = member in present and present[member].sitting_out
                rows[member] = replace(
                    career.shown,
                    name=name,
                    connected=connected,
                    sitting_out=is_silent or (career.has_entry and career.has_broken_entry),
                    protected=career.shown.bot or seats.roster.is_protected(member),
                    hosted=career.has_entry and is_hosting,
                    sure_rating=round(career.shown.rating - career.shown.uncertainty, 2),
                )
        best_first = sorted(rows, key=lambda member: (-rows[member].sure_rating, rows[member].name))
        ranked = [member for member in best_first if self._has_a_rank(member)]
        numbered = {member: replace(rows[member], rank=n) for n, member in enumerate(ranked, 1)}
        return numbered | {member: rows[member] for member in best_first if member not in numbered}

    def _has_a_rank(self, member: str) -> bool:
        """An entry that no longer plays has none, or it could be stopped at a lucky moment."""
        career = self.careers[member]
        has_stopped = career.entry is not None and career.entry.is_withdrawn
        return career.is_ranked and not has_stopped and not career.has_broken_entry

    def _counts(self, result: GameResult, member: str) -> bool:
        career = self.careers.get(member)
        return career is not None and career.is_the_one_in(result, member) and not career.is_settled

    def _meetings(self, result: GameResult, member: str, has_house: bool) -> list[Meeting]:
        """With no house bot, nobody's strength is known, and so every meeting must count."""
        rank = result.notes[member].rank
        meetings = []
        for other, note in result.notes.items():
            if other == member or other in result.silent or other not in self.careers:
                continue
            if not has_house or self._is_known_to(member, other, result):
                meetings.append(Meeting(self.rating(other), _share(rank, note.rank)))
        return meetings

    def _is_known_to(self, member: str, other: str, result: GameResult) -> bool:
        career = self.careers[other]
        if career.shown.bot:
            return True
        if career.entry is None or not career.is_the_one_in(result, other):
            return False
        return not self.is_newcomer(other) and abs(self.rating(member) - self.rating(other)) <= NEAR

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
