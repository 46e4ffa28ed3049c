"""The rival on a set board. It has no luck, so a brain passes only by being right."""

from itertools import islice

from ..brains.directions import Direction
from ..brains.game import Game
from ..brains.house_bots.careful import flood
from ..match.match import YOU
from .boards import RIVAL


def plodder(game: Game, your_move: Direction | None) -> Direction | None:
    """Go straight on, for as long as that is safe."""
    return game.toward(None)


def hunter(game: Game, your_move: Direction | None) -> Direction | None:
    """Kill you or shut you in if that is possible, knowing your move. Otherwise, go for food."""

    def merit(way: Direction) -> tuple[bool, bool, bool, int]:
        later = game.after({YOU: your_move, RIVAL: way})
        yours = later.seen_by(YOU)
        steps_to_food = game.distance(game.next_cell(way), game.food) if game.food else 0
        return later.alive, not yours.alive, yours.alive and _is_shut_in(yours), -steps_to_food

    return max(game.safe_moves(), key=merit, default=None)


def _is_shut_in(game: Game) -> bool:
    length = len(game.body)
    return len(list(islice(flood(game, game.head), length))) < length


RIVALS = {"plodder": plodder, "hunter": hunter}
