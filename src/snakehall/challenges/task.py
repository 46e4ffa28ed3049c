"""What a challenge asks of a brain."""

from dataclasses import dataclass
from typing import Literal

PAGES_SEED = 1


@dataclass(frozen=True)
class Task:
    """A task has either `boards` or a house bot to play `against`."""

    trials: int = 24
    ticks: int = 10  # the most that one trial lasts
    withheld: tuple[str, ...] = ()  # the names of `game` that a brain may not use

    boards: tuple[str, ...] = ()  # see `boards.py`
    turns: Literal["none", "mirror", "all"] = "all"  # how a board may be turned over
    goal: Literal["eat", "live"] = "eat"
    rival: Literal["hunter", "plodder"] = "hunter"  # see `rivals.py`

    against: str = ""
    wins: int = 0

    @property
    def wins_needed(self) -> int:
        return self.wins or self.trials
