"""A snake room, as it is saved."""

from msgspec import Struct

from ...games.snake.causes import Cause
from ...games.snake.engine import SavedGame
from ...games.snake.snake import FrozenSnake
from .rounds import Round

# A restored room skips this many ticks. Far fewer pass between two checkpoints, so it repeats none.
TICK_MARGIN = 10_000


class SnakeCheckpoint(Struct, frozen=True):
    tick: int
    game: SavedGame
    snakes: dict[int, FrozenSnake]  # by seat id
    round: Round | None
    paused: bool
    configured: tuple[int, tuple[str, ...]]  # the config's tick_ms and bots
    tick_ms: int  # as the host has set it
    bots: dict[int, str]  # each house bot's kind, by its number
    causes: dict[int, Cause] = {}  # why each dead player died, by seat id
