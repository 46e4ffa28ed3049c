"""A contest's keys, on top of those of the game that it plays."""

import dataclasses
from dataclasses import dataclass
from typing import Annotated

from ...games.bounds import Between
from ...games.snake.rules import PRESETS, SnakeRules
from ...match.match import HeadlessGame


@dataclass(frozen=True, kw_only=True)
class ContestRules(SnakeRules):
    contest: bool = True
    snakes_per_game: Annotated[int, Between(2, 16)] = 4
    move_ms: Annotated[int, Between(5, 60_000)] = 500
    min_move_ms: Annotated[int, Between(5, 60_000)] = 50
    max_entrants: Annotated[int, Between(1, 1000)] = 128

    def __post_init__(self) -> None:
        # Its seats are its entrants. And whoever dies must know their rank at once, to play on.
        object.__setattr__(self, "max_players", self.max_entrants)
        object.__setattr__(self, "last_snake_wins", True)

    def summary(self) -> str:
        return f"A contest for bots, with a ladder and a final. {super().summary()}"

    def contradiction(self) -> str | None:
        if not self.bodies_collide:
            return 'a contest needs rules whose bodies collide, such as "battle"'
        if self.min_move_ms > self.move_ms:
            return (
                f"min_move_ms ({self.min_move_ms}) must not be more than move_ms ({self.move_ms})"
            )
        if not self.max_ticks:
            return "a contest needs max_ticks of 1 or more"
        if problem := super().contradiction():
            return problem
        if HeadlessGame(self, [""] * self.snakes_per_game, seed=0).deaths:
            return f"the board has no room for {self.snakes_per_game} snakes (snakes_per_game)"
        return None


CONTEST_PRESETS = {
    name: dataclasses.replace(ContestRules(**vars(PRESETS[name])), max_ticks=1000)
    for name in sorted(PRESETS, key=lambda name: name != "battle")
}
