"""A brain that makes any safe move."""

import random
from collections.abc import Callable

from snakehall import Direction, Game


def move(
    game: Game, choose: Callable[[list[Direction]], Direction] = random.choice
) -> Direction | None:
    moves = game.safe_moves()
    return choose(moves) if moves else None
