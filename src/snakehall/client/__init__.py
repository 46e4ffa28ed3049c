"""The client's side: the SDK, and the connections that it, the terminal and `stress` share."""

from ..games.snake.board import Direction
from .blocking import Client, connect
from .game import Game, Point, Snake
from .link import ConnectError

__all__ = ["Client", "ConnectError", "Direction", "Game", "Point", "Snake", "connect"]
