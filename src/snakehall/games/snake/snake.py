"""One snake, and the turns that it has yet to take."""

from collections import deque
from collections.abc import Iterable

from .board import Cell, Heading

MAX_QUEUED_TURNS = 3


class Snake:
    __slots__ = ("body", "heading", "id", "score", "turns", "vacated")

    def __init__(self, id: int, body: Iterable[Cell], heading: Heading, score: int = 0) -> None:
        self.id = id
        self.body = deque(body)  # head first
        self.heading = heading
        self.score = score
        self.turns: list[Heading] = []
        self.vacated: Cell | None = None  # the tail cell that the last move gave up

    def turn(self, direction: Heading) -> None:
        """What programs expect: the last legal turn of a tick counts."""
        if direction != self.heading.opposite:
            self.turns = [direction]

    def queue_turn(self, direction: Heading) -> None:
        """What fingers expect: one turn per tick, in order, and a repeating key adds nothing."""
        last = self.turns[-1] if self.turns else self.heading
        if direction not in (last, last.opposite) and len(self.turns) < MAX_QUEUED_TURNS:
            self.turns.append(direction)
