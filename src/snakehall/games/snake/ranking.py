"""Who has won a game, and how everyone ranks. Matches, rounds and rooms all ask here."""

from collections.abc import Mapping
from typing import TypeVar

from .engine import SnakeGame

KeyT = TypeVar("KeyT")
Merit = tuple[float, ...]  # the greater is better, and later items break ties


def ranks_by(merits: Mapping[KeyT, Merit]) -> dict[KeyT, int]:
    """Rank by merit, best first. Equal merits share a rank, as in 1, 2, 2, 4."""
    rank_of: dict[Merit, int] = {}
    ranks = {}
    best_first = sorted(merits, key=merits.__getitem__, reverse=True)
    for place, key in enumerate(best_first, 1):
        ranks[key] = rank_of.setdefault(merits[key], place)
    return ranks


def score_merit(crowns: int, food: int, deaths: int) -> Merit:
    """Order players as a timed round does: most crowns, then most food, then fewest deaths."""
    return crowns, food, -deaths


def rank_by_survival(game: SnakeGame, died_at: Mapping[int, int]) -> dict[int, int]:
    """Rank the living by their length, and after them the dead by the tick of their death."""
    merits: dict[int, Merit] = {id: (False, tick) for id, tick in died_at.items()}
    for id, snake in game.snakes.items():
        merits[id] = (True, len(snake.body))
    return ranks_by(merits)


def winner_of(ranks: Mapping[KeyT, int], starters: int) -> KeyT | None:
    """Return who is first. A shared first place is nobody's, and nor is one with no rival."""
    firsts = [key for key, rank in ranks.items() if rank == 1]
    if len(firsts) == 1 and starters > 1:
        return firsts[0]
    return None


def is_decided(game: SnakeGame, starters: int, ticks: int) -> bool:
    """Tell whether a game that the last snake wins is over. A lone starter plays until it dies."""
    too_few_left = len(game.snakes) < min(starters, 2)
    reached_winning_length = game.restart_ms is not None
    out_of_time = 0 < game.rules.max_ticks <= ticks
    return too_few_left or reached_winning_length or out_of_time
