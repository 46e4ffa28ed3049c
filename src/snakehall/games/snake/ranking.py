"""Ranks within one game."""

from collections.abc import Mapping
from typing import TypeVar

from .engine import SnakeGame

KeyT = TypeVar("KeyT")


def ranks_by(merits: Mapping[KeyT, tuple[int, ...]]) -> dict[KeyT, int]:
    """The greatest merit is first, and equal merits share a rank."""
    best_first = sorted(merits.values(), reverse=True)
    return {key: best_first.index(merit) + 1 for key, merit in merits.items()}


def is_decided(game: SnakeGame, starters: int, ticks: int) -> bool:
    """Where the last snake wins. One that has started alone plays until it dies."""
    return (
        len(game.snakes) < min(starters, 2)
        or game.restart_ms is not None  # one has reached the winning length
        or 0 < game.rules.max_ticks <= ticks
    )
