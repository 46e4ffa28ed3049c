"""The titles of the replays of a final's games."""

from collections.abc import Sequence
from typing import Protocol

_STAGES = {1: "Final", 2: "Semi-final", 4: "Quarter-final"}  # by the duels in their round


class _Score(Protocol):
    wins: list[int]
    draws: int


def stage_title(rounds: Sequence[Sequence[_Score]], duel: _Score) -> str:
    """Name the game that a duel has not counted yet, such as "Semi-final, game 2"."""
    duels = next(len(round) for round in rounds if duel in round)
    stage = _STAGES.get(duels, f"Last {2 * duels}")
    title = f"{stage}, game {sum(duel.wins) + 1}"
    if duel.draws:  # a drawn game is played again
        title += f", try {duel.draws + 1}"
    return title
