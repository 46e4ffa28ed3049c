"""A snake as the engine moves it, and a snake at one moment."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Final

from .board import Cell, Heading

MAX_QUEUED_TURNS = 3


def is_coiled(body: Sequence[Cell]) -> bool:
    """Tell whether a snake lies all on one cell, and so has no neck to turn into."""
    return len(body) > 1 and body[0] == body[1]


def has_doubled_tail(body: Sequence[Cell]) -> bool:
    """Tell whether a snake's last cell is repeated, so that it stays covered in the next tick."""
    return len(body) > 1 and body[-1] == body[-2]


@dataclass(slots=True)
class FrozenSnake:
    """A snake at one moment. Positions hold these, and checkpoints store them.

    Its fields are Final, as a Position's are. `frozen=True` would make it three times as slow to
    make, which every turn and every search would feel.
    """

    body: Final[tuple[Cell, ...]]  # head first
    heading: Final[int]  # the number of a Heading
    score: Final[int] = 0
    health: Final[int] = 0  # it stays 0 where there is no hunger


class MovingSnake:
    """A snake on the engine's board, with the turns that it has yet to take."""

    __slots__ = ("body", "heading", "health", "id", "score", "turns", "vacated")

    def __init__(
        self, id: int, body: Iterable[Cell], heading: Heading, score: int = 0, health: int = 0
    ) -> None:
        self.id = id
        self.body = deque(body)
        self.heading = heading
        self.score = score
        self.health = health
        self.turns: list[Heading] = []
        self.vacated: Cell | None = None  # the tail cell that the last move gave up

    @classmethod
    def thaw(cls, id: int, frozen: FrozenSnake) -> "MovingSnake":
        return cls(id, frozen.body, Heading(frozen.heading), frozen.score, frozen.health)

    def freeze(self) -> FrozenSnake:
        return FrozenSnake(tuple(self.body), int(self.heading), self.score, self.health)

    def steer(self, direction: Heading, queued: bool, can_reverse: bool) -> None:
        if queued:
            self.queue_turn(direction)
        else:
            self.turn(direction, can_reverse)

    def turn(self, direction: Heading, can_reverse: bool = False) -> None:
        """Turn as programs expect: the last legal turn of a tick is the one that counts."""
        if can_reverse or direction != self.heading.opposite or is_coiled(self.body):
            self.turns = [direction]

    def queue_turn(self, direction: Heading) -> None:
        """Turn as fingers expect: one turn a tick, in order. A key that repeats adds nothing."""
        if not self.turns and is_coiled(self.body):
            self.turns.append(direction)
            return
        last = self.turns[-1] if self.turns else self.heading
        is_a_turn = direction not in (last, last.opposite)
        if is_a_turn and len(self.turns) < MAX_QUEUED_TURNS:
            self.turns.append(direction)
