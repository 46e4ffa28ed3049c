"""Which entries play next. A game with no program in it is played whole, by a worker.

The entry that has had the least time leads the next game. Its opponents are near it in rating, so
that the meetings count, and in speed, so that a slow entry cannot use a quick one's share.
"""

from collections import Counter
from collections.abc import Iterable
from functools import partial
from random import Random
from typing import NamedTuple

from ..errands import Urgency
from .entry import Entry
from .ladder import NEAR, Ladder
from .shares import Shares

_HURRIED_AT_ONCE = 2  # one is played while the next waits, so the worker is never idle
_HEAD_START_S = 30  # for an entry with no rank, whose games are too slow to be hurried
_QUICK_MOVE_S = 0.005  # any entry may meet one that is quicker than this
_MOST_TIMES_SLOWER = 4


class Draw(NamedTuple):
    """The entries of one game."""

    rated: dict[str, Entry]  # by member; it is played for these, and they share its cost
    guests: list[str]
    urgency: Urgency
    is_a_trial: bool


class EntryGames:
    def __init__(self, ladder: Ladder, snakes_per_game: int, chance: Random) -> None:
        self.shares = Shares()
        self.running: dict[str, Draw] = {}  # by the id of the game
        self.playable: list[str] = []  # the members whose entries can play now
        self._ladder = ladder
        self._entry_of = ladder.entry_of
        self._size = snakes_per_game
        self._chance = chance

    def unsettled(self) -> list[str]:
        careers = self._ladder.careers
        return [member for member in self.playable if not careers[member].is_settled]

    def has_work(self, has_bots: bool) -> bool:
        has_opponents = has_bots or len(self.playable) > 1
        return has_opponents and bool(self.unsettled())

    def draw(self, workers: int, has_bots: bool, now: float) -> Draw | None:
        """Choose the entries for another game, if one should start. The caller adds house bots."""
        draws = self.running.values()
        playing = Counter(entry.document for draw in draws for entry in draw.rated.values())
        free = [member for member in self.unsettled() if self._wants_another(member, playing)]
        claim = partial(self._claim, playing=playing)
        urgencies = [draw.urgency for draw in draws]
        hurried = {member for member in free if has_bots and self._is_in_a_hurry(member, now)}
        if hurried and urgencies.count(Urgency.QUICK) < _HURRIED_AT_ONCE:
            lead = min((each for each in free if each in hurried), key=claim)
            return Draw(self._entries_of([lead]), [], Urgency.QUICK, is_a_trial=True)

        free = [member for member in free if member not in hurried]
        if not free or urgencies.count(Urgency.LADDER) > workers:
            return None
        lead = min(free, key=claim)
        if has_bots and self._ladder.is_newcomer(lead):
            return Draw(self._entries_of([lead]), [], Urgency.LADDER, is_a_trial=True)
        free.remove(lead)
        return self._draw_around(lead, free, has_bots)

    def guests_for_programs(self, level: float, count: int, has_bots: bool) -> list[str]:
        """Choose entries to fill a game between programs of about this rating.

        A program could be written to harm or help one of them. So they are resting ones, whose
        ratings stand, unless the room has no house bots and needs every game that it can get.
        """
        candidates = self.playable
        if has_bots:
            candidates = self._fitting(self._resting(), level, move_s=0)
        return self._some(candidates, count)

    def for_the_screen(self, count: int) -> list[str]:
        """Choose entries for a game that is only watched: any one, and those nearest to it."""
        lead = self._chance.choice(self.playable)
        level = self._ladder.rating(lead)
        others = [member for member in self.playable if member != lead]
        others.sort(key=lambda member: abs(self._ladder.rating(member) - level))
        return [lead, *self._some(others[: 2 * count], count - 1)]

    def _draw_around(self, lead: str, free: list[str], has_bots: bool) -> Draw | None:
        resting = self._resting()
        places = self._size - 1
        if has_bots:
            level = self._ladder.rating(lead)
            move_s = self._move_s(lead)
            free = [each for each in free if _is_quick_enough(move_s, self._move_s(each))]
            free = self._fitting(free, level, move_s)
            resting = self._fitting(resting, level, move_s)
            # A house bot ties the ratings to its own. In a duel, it plays every other game.
            places = self._size - 2 or self._chance.randrange(2)
        rated = self._some(free, places)
        guests = self._some(resting, places - len(rated))
        if not (has_bots or rated or guests):
            return None
        return Draw(self._entries_of([lead, *rated]), guests, Urgency.LADDER, is_a_trial=False)

    def _fitting(self, members: Iterable[str], level: float, move_s: float) -> list[str]:
        """Return those who are known, near this rating, and not much slower than this."""
        ladder = self._ladder
        near = (member for member in members if abs(ladder.rating(member) - level) <= NEAR)
        known = (member for member in near if not ladder.is_newcomer(member))
        return [member for member in known if _is_quick_enough(self._move_s(member), move_s)]

    def _entries_of(self, members: Iterable[str]) -> dict[str, Entry]:
        return {member: self._entry_of(member) for member in members}

    def _resting(self) -> list[str]:
        return [member for member in self.playable if self._ladder.careers[member].is_settled]

    def _some(self, members: list[str], most: int) -> list[str]:
        return self._chance.sample(members, min(most, len(members)))

    def _move_s(self, member: str) -> float:
        return self._entry_of(member).move_s

    def _is_in_a_hurry(self, member: str, now: float) -> bool:
        if not self._ladder.is_newcomer(member) or self._entry_of(member).is_slow:
            return False
        return self.shares.may_hurry(member, now)

    def _wants_another(self, member: str, playing: Counter[str]) -> bool:
        """Tell whether an entry can start a game, given how many each document is `playing`."""
        running = playing.get(self._entry_of(member).document)
        if not running:
            return True
        games_left = self._ladder.careers[member].games_to_settle
        return running < games_left and not self._ladder.is_newcomer(member)

    def _claim(self, member: str, playing: Counter[str]) -> float:
        """Return the time that a member has had, or is about to have. The lowest plays next."""
        used_s = self.shares.used_s(member)
        if self._ladder.is_newcomer(member):
            return used_s - _HEAD_START_S
        entry = self._entry_of(member)
        game_s = entry.cpu_s / self._ladder.careers[member].games
        return used_s + playing[entry.document] * game_s


def _is_quick_enough(move_s: float, beside_s: float) -> bool:
    return move_s <= max(_QUICK_MOVE_S, _MOST_TIMES_SLOWER * beside_s)
