"""The ladder at work: who plays next, counting their games, and when people see the new rows."""

import math
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from .game_result import GameResult
from .ladder import Ladder
from .live_game import Entrant
from .matchmaking import Matchmaker
from .shown_replays import ShownReplays

TRIAL_TICKS = 200  # a newcomer's games stop here, so that a long life does not delay a rank


class Heat(NamedTuple):
    members: list[str]  # and house bots
    last_tick: int | None  # if it stops before the rules say


class LadderStage:
    def __init__(self, snakes_per_game: int) -> None:
        self.ladder = Ladder()
        self.replays = ShownReplays()
        self.queue = Matchmaker(snakes_per_game, self.ladder.rating)
        self.publish_at = math.inf  # when the ladder's rows are next brought up to date

    def enter_house_bots(self, bots: Mapping[str, str]) -> None:
        """Put these house bots on the ladder, which may have been saved with others."""
        careers = self.ladder.careers
        self.forget([name for name in careers if careers[name].shown.bot and name not in bots])
        for name, kind in bots.items():
            self.ladder.enter_house_bot(name, kind)

    def set_free(self, entrant: Entrant, now: float) -> None:
        on_trial = entrant.sitting_out or self.ladder.is_newcomer(entrant.member)
        self.queue.add(entrant.member, on_trial, now)

    def take_heats(self, bots: list[str], now: float) -> Iterator[Heat]:
        """Yield the heats that are due, given the house bots that can play."""
        while self.queue.due(bots) <= now:
            members = self.queue.take_heat(bots)
            is_a_trial = bots and self.ladder.is_newcomer(members[0])
            yield Heat(members, TRIAL_TICKS if is_a_trial else None)

    def count(self, result: GameResult, now: float) -> bool:
        """Count a finished game. Return whether it counted for anyone."""
        if not self.ladder.counted_in(result):
            return False
        self.replays.drop(self.ladder.count(result))
        self.publish_at = min(self.publish_at, now + self.ladder.rest_s)
        return True

    def publish(self) -> None:
        self.publish_at = math.inf
        self.ladder.publish()

    def forget(self, members: Collection[str]) -> None:
        self.replays.drop(self.ladder.remove(members))

    def start_afresh(self, staying: Collection[str]) -> None:
        """Forget every rating and game. Those in `staying` still count as having played."""
        self.replays.drop(self.ladder.start_afresh(staying))
