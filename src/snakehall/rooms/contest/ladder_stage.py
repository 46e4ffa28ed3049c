"""The ladder at work: who plays next, counting their games, and when people see the new rows."""

import math
from collections.abc import Collection, Container, Mapping, Sequence
from random import Random
from statistics import fmean
from typing import NamedTuple

from ..errands import Urgency
from .entry import Entry
from .entry_games import Draw, EntryGames
from .game_result import GameResult
from .ladder import NEAR, Ladder
from .live_game import Entrant
from .matchmaking import Matchmaker
from .shown_replays import ShownReplays
from .thinking import Played

TRIAL_TICKS = 200  # a newcomer's games stop here, so that a long life does not delay a rank


class Heat(NamedTuple):
    members: list[str]  # those for whom it is played, whether as programs or as entries
    guests: Sequence[str] = ()  # house bots, and entries that are only there as opponents
    last_tick: int | None = None  # if it stops before the rules say


class LadderStage:
    def __init__(self, snakes_per_game: int, chance: Random) -> None:
        self.ladder = Ladder()
        self.replays = ShownReplays()
        self.queue = Matchmaker(snakes_per_game)
        self.entry_games = EntryGames(self.ladder, snakes_per_game, chance)
        self.bots: list[str] = []  # the house bots that can play now
        self.publish_at = math.inf  # when the ladder's rows are next brought up to date
        self._size = snakes_per_game
        self._chance = chance

    def enter_house_bots(self, bots: Mapping[str, str], preset: str) -> None:
        """Put these house bots on the ladder, which may have been saved with others."""
        careers = self.ladder.careers
        self.forget([name for name in careers if careers[name].shown.bot and name not in bots])
        for name, kind in bots.items():
            self.ladder.enter_house_bot(name, kind, preset)

    def set_free(self, entrant: Entrant, now: float) -> None:
        on_trial = entrant.sitting_out or self.ladder.is_newcomer(entrant.member)
        self.queue.add(entrant.member, on_trial, now)

    def programs_due(self, places_for_entries: int) -> float:
        """Return when the next heat of programs should start."""
        return self.queue.due(bool(self.bots), self._has_guests(places_for_entries))

    def take_programs(self, places_for_entries: int) -> Heat:
        """Make the heat that is due, from programs and whichever entries and house bots fit."""
        has_bots = bool(self.bots)
        programs, is_a_trial = self.queue.take_heat(has_bots, self._has_guests(places_for_entries))
        if is_a_trial:
            is_short = self.ladder.is_newcomer(programs[0])
            return Heat(programs, self._bots_for(programs), TRIAL_TICKS if is_short else None)
        empty_places = self._size - len(programs) - (1 if has_bots else 0)
        count = min(empty_places, places_for_entries)
        entries = self.entry_games.guests_for_programs(self._level(programs), count, has_bots)
        resting = [member for member in entries if self.ladder.careers[member].is_settled]
        members = programs + [member for member in entries if member not in resting]
        return Heat(members, resting + self._bots_for(programs + entries))

    def heat_of(self, draw: Draw) -> Heat:
        guests = draw.guests + self._bots_for([*draw.rated, *draw.guests])
        return Heat(list(draw.rated), guests, TRIAL_TICKS if draw.is_a_trial else None)

    def heat_for_the_screen(self, places_for_entries: int) -> Heat | None:
        """Make a heat of entries that is only to be watched, if there are enough."""
        count = min(self._size, places_for_entries, len(self.entry_games.playable))
        if count < (1 if self.bots else 2):
            return None
        entries = self.entry_games.for_the_screen(count)
        return Heat(entries, self._bots_for(entries))

    def count(self, result: GameResult, now: float, too_late: Container[str] = ()) -> bool:
        """Count a finished game, but not for the `too_late`. Return whether it counted at all."""
        counted = self.ladder.counted_in(result, too_late)
        if not counted:
            return False
        self.replays.drop(self.ladder.count(result, counted, has_house=bool(self.bots)))
        self.publish_at = min(self.publish_at, now + self.ladder.rest_s)
        return True

    def count_whole(self, draw: Draw, played: Played, now: float) -> bool:
        """Charge for a game that a worker has played, and count it unless it was given up."""
        for member in draw.rated:
            if member in self.ladder.careers:
                cpu_s = played.cpu_s / len(draw.rated)
                self.entry_games.shares.charge(member, cpu_s, draw.urgency == Urgency.QUICK, now)
        if played.result:
            return self.count(played.result, now)
        for entry in draw.rated.values():
            entry.is_slow = True
        return False

    def publish(self) -> None:
        self.publish_at = math.inf
        self.ladder.publish()

    def start_again(self, member: str, entry: Entry | None) -> None:
        self.replays.drop(self.ladder.start_again(member, entry))

    def forget(self, members: Collection[str]) -> None:
        self.replays.drop(self.ladder.remove(members))
        for member in members:
            self.entry_games.shares.forget(member)

    def start_afresh(self, staying: Collection[str]) -> None:
        """Forget every rating and game. Those in `staying` still count as having played."""
        self.entry_games.running.clear()
        self.replays.drop(self.ladder.start_afresh(staying))

    def _has_guests(self, places_for_entries: int) -> bool:
        return places_for_entries > 0 and bool(self.entry_games.playable)

    def _level(self, members: Collection[str]) -> float:
        return fmean(map(self.ladder.rating, members))

    def _bots_for(self, members: Collection[str]) -> list[str]:
        """Fill the empty places with house bots. A game tells most when it could go either way.

        Chance has a part, since a brain may suit one bot better than another. If it always met the
        nearest, it could settle beside either of them.
        """
        level = self._level(members)

        def distance(bot: str) -> float:
            return abs(self.ladder.rating(bot) - level) + self._chance.uniform(0, 2 * NEAR)

        return sorted(self.bots, key=distance)[: self._size - len(members)]
