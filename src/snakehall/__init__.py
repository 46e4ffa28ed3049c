"""Snakehall's SDK. These names are the public interface; the subpackages are not."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .client import Client, ConnectError, Direction, Game, Point, Snake, connect

__all__ = ["Client", "ConnectError", "Direction", "Game", "Point", "Snake", "connect"]


def __getattr__(name: str) -> object:
    # Imported on first use, so that the command starts quickly.
    if name not in __all__:
        raise AttributeError(f"module 'snakehall' has no attribute {name!r}")
    from . import client

    return getattr(client, name)
