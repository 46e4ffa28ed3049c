"""A snake room, as it is saved."""

from msgspec import Struct

from ...games.snake.causes import Cause
from ...games.snake.engine import SavedGame
from ...games.snake.snake import FrozenSnake
from .rounds import Round

# Far more ticks than pass between two checkpoints, so a restored room never repeats one.
TICK_MARGIN = 10_000


class SnakeCheckpoint(Struct, frozen=True):
    tick: int
    game: SavedGame
    snakes: dict[int, FrozenSnake]  # by seat
    round: Round | None
    paused: bool
    configured: tuple[int, tuple[str, ...]]  # the config's tick_ms and bots
    tick_ms: int
    bots: dict[int, str]
    causes: dict[int, Cause] = {}  # by the seat of each who is dead
