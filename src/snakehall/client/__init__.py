"""The client's side: the SDK, and the connections that it, the terminal and `stress` share."""

from ..brains.game import Direction, Game, Point, Snake
from .blocking import Client, connect
from .link import ConnectError

__all__ = ["Client", "ConnectError", "Direction", "Game", "Point", "Snake", "connect"]
