"""One snake, and the turns that it has yet to take."""

from collections import deque
from collections.abc import Iterable, Sequence

from .board import Cell, Heading

MAX_QUEUED_TURNS = 3


def is_coiled(body: Sequence[Cell]) -> bool:
    """All on one cell, so that it has no neck to turn into."""
    return len(body) > 1 and body[0] == body[1]


class Snake:
    __slots__ = ("body", "heading", "health", "id", "score", "turns", "vacated")

    def __init__(
        self, id: int, body: Iterable[Cell], heading: Heading, score: int = 0, health: int = 0
    ) -> None:
        self.id = id
        self.body = deque(body)  # head first
        self.heading = heading
        self.score = score
        self.health = health  # it stays 0 where there is no hunger
        self.turns: list[Heading] = []
        self.vacated: Cell | None = None  # the tail cell that the last move gave up

    def steer(self, direction: Heading, queued: bool, can_reverse: bool) -> None:
        if queued:
            self.queue_turn(direction)
        else:
            self.turn(direction, can_reverse)

    def turn(self, direction: Heading, can_reverse: bool = False) -> None:
        """What programs expect: the last legal turn of a tick counts."""
        if can_reverse or direction != self.heading.opposite or is_coiled(self.body):
            self.turns = [direction]

    def queue_turn(self, direction: Heading) -> None:
        """What fingers expect: one turn per tick, in order, and a repeating key adds nothing."""
        last = self.turns[-1] if self.turns else self.heading
        if (not self.turns and is_coiled(self.body)) or (
            direction not in (last, last.opposite) and len(self.turns) < MAX_QUEUED_TURNS
        ):
            self.turns.append(direction)
