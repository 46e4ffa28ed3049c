"""Snakehall's SDK. These names are the public interface; the subpackages are not."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .brains.directions import Direction, Point
    from .brains.game import Game, Snake
    from .client.blocking import Client, connect
    from .client.link import ConnectError
    from .client.replays import read_replay
    from .players.play import play

__all__ = [
    "Client",
    "ConnectError",
    "Direction",
    "Game",
    "Point",
    "Snake",
    "connect",
    "play",
    "read_replay",
]

_HOMES = {
    "Client": ".client.blocking",
    "ConnectError": ".client.link",
    "Direction": ".brains.directions",
    "Game": ".brains.game",
    "Point": ".brains.directions",
    "Snake": ".brains.game",
    "connect": ".client.blocking",
    "play": ".players.play",
    "read_replay": ".client.replays",
}


def __getattr__(name: str) -> object:
    # Imported on first use, so that the command starts quickly and a brain needs no library.
    if name not in _HOMES:
        raise AttributeError(f"module 'snakehall' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)
