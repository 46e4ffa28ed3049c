"""How a finished game went. This is all that the ladder and the final know of it."""

from typing import NamedTuple

from msgspec import Struct

from ...games.snake.causes import Cause


class GameNote(Struct, frozen=True, gc=False, omit_defaults=True):
    """How one game went for one entrant. Its id is its replay's."""

    id: str
    rank: int
    snakes: int
    cause: Cause | None
    tick: int  # the last in which it was alive
    turns: int
    late_moves: int
    played_as: str = ""  # the name in a replay of an earlier release, which has no cast


class Report(NamedTuple):
    """How an entry behaved in one game."""

    document: str  # which entry it was
    cpu_s: float
    turns: int
    answers: int
    steers: int  # the answers that were a direction
    is_sound: bool  # it neither died of a fault, nor failed in most of its moves
    error: str
    output: str


class GameResult(NamedTuple):
    id: str
    notes: dict[str, GameNote]  # by member or house bot
    winner: str | None
    silent: frozenset[str]  # the programs that sent no turn in time
    reports: dict[str, Report]  # by each member who played as an entry
