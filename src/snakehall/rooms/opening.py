"""Which kind of room plays which game."""

from . import checkpoints
from .config import RoomConfig
from .room import Room
from .snake.room import SnakeRoom
from .tictactoe.room import TicTacToeRoom

_ROOMS: dict[str, type[Room]] = {"snake": SnakeRoom, "tictactoe": TicTacToeRoom}


def open_room(config: RoomConfig, checkpoint: bytes | None, now: float) -> Room:
    room = _ROOMS[config.game](config)
    if checkpoint:
        room.restore(checkpoints.unpack(checkpoint), now)
    if isinstance(room, SnakeRoom):
        room.seat_bots(now)
    return room
