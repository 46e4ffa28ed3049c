"""A room as bytes. A change to these structs needs a new version and a migration."""

import msgspec
from msgspec import Struct

from ..games.snake.engine import SavedGame, SavedSnake
from ..mistakes import MistakeError
from .snake.rounds import Round
from .tictactoe.checkpoint import TicTacToeCheckpoint

VERSION = 1
# Far more ticks than pass between two checkpoints, so a restored room never repeats one.
TICK_MARGIN = 10_000


class SavedSeat(Struct, frozen=True):
    id: int
    name: str
    lock: bytes | None
    crowns: int
    country: str | None
    snake: SavedSnake | None


class SnakeCheckpoint(Struct, frozen=True, tag="snake"):
    tick: int
    game: SavedGame
    seats: tuple[SavedSeat, ...]
    guests: int
    round: Round | None
    paused: bool
    configured: tuple[int, tuple[str, ...]]  # the config's tick_ms and bots
    tick_ms: int
    bots: dict[int, str]


Checkpoint = SnakeCheckpoint | TicTacToeCheckpoint


def pack(checkpoint: Checkpoint) -> bytes:
    return msgspec.msgpack.encode((VERSION, checkpoint))


def unpack(data: bytes) -> Checkpoint:
    version, body = msgspec.msgpack.decode(data, type=tuple[int, msgspec.Raw])
    if version != VERSION:
        raise MistakeError(
            f"A room was saved in format {version} by a newer Snakehall; this one reads {VERSION}."
        )
    checkpoint: Checkpoint = msgspec.msgpack.decode(body, type=Checkpoint)
    return checkpoint
