"""Finding room for a new snake. A crowded board makes it no slower than a few dozen guesses."""

import math
from collections import deque
from collections.abc import Collection, Container, Iterable, Sequence
from typing import NamedTuple

from .board import STEPS, Board, Cell, Heading
from .dice import Dice
from .rules import SnakeRules

CLEAR_ROAD_MS = 3000
_SHORT_ROAD = 5  # cells
_MARGIN = 2

Spot = tuple[list[Cell], Heading]


def centre_spot(board: Board, length: int, heading: Heading) -> Spot | None:
    body = _line((board.width // 2, board.height // 2), heading.opposite, length)
    free = all(board.contains(cell) and not board.count(cell) for cell in body)
    return (body, heading) if free else None


class _Wish(NamedTuple):
    guesses: int
    long_road: bool
    uncrossed: bool  # by the road of another new snake
    margin: int  # keeps a new snake from appearing right in front of someone's head


_WISHES = (
    _Wish(6, True, True, _MARGIN),
    _Wish(40, True, True, 0),
    _Wish(20, True, False, 0),
    _Wish(30, False, False, 0),
)


class Spawner:
    def __init__(self, rules: SnakeRules, board: Board, dice: Dice) -> None:
        self._board = board
        self._dice = dice
        self._length = rules.snake_start_length
        self._harmless = rules.edges == "wrap" and not rules.bodies_collide
        # Snakes that all start the same way never cross each other's roads.
        self._may_cross = rules.bodies_collide and rules.first_heading == "random"
        self._tick_ms, self._now_ms = rules.tick_ms, 0
        self._roads = bytearray(len(board.grid) * self._may_cross)
        self._reserved: deque[tuple[int, slice]] = deque()  # until when, soonest first

    def count_time(self, tick_ms: int) -> None:
        self._tick_ms, self._now_ms = tick_ms, self._now_ms + tick_ms
        self._free_roads(self._now_ms)

    def clear(self) -> None:
        self._free_roads(math.inf)

    def find_spot(self, foods: Collection[Cell], headings: Sequence[Heading]) -> Spot | None:
        """A straight body on free cells with a clear road ahead, or as much of one as there is."""
        long_road = max(math.ceil(CLEAR_ROAD_MS / self._tick_ms), _SHORT_ROAD)
        for wish in _WISHES:
            road = long_road if wish.long_road and not self._harmless else _SHORT_ROAD
            if spot := self._guess(wish, self._length + road, foods, headings):
                return spot
        run, tail, heading = _longest_run(self._board, foods, headings)
        return (_line(tail, heading, self._length)[::-1], heading) if run >= self._length else None

    def _guess(
        self, wish: _Wish, cells: int, foods: Container[Cell], headings: Sequence[Heading]
    ) -> Spot | None:
        board, width, height = self._board, self._board.width, self._board.height
        spans = {heading: width if STEPS[heading][0] else height for heading in headings}
        cells = min(cells, max(spans.values()))
        headings = [heading for heading in headings if spans[heading] >= cells >= self._length]
        for _ in range(wish.guesses if headings else 0):
            place, way = divmod(self._dice.below(1 << 62), len(headings))
            dx, dy = STEPS[headings[way]]
            across, down = abs(dx) * (cells - 1), abs(dy) * (cells - 1)
            y, x = divmod(place % ((width - across) * (height - down)), width - across)
            lane = slice(y * width + x, (y + down) * width + x + across + 1, width if dy else 1)
            if any(board.grid[lane]) or (wish.uncrossed and 1 in self._roads[lane]):
                continue
            if wish.margin and not _is_clear(board, (x, y), (x + across, y + down), wish.margin):
                continue
            tail = (x, y) if dx + dy > 0 else (x + across, y + down)
            body = _line(tail, headings[way], self._length)
            if not any(cell in foods for cell in body):
                if self._may_cross:
                    self._roads[lane] = b"\1" * cells
                    self._reserved.append((self._now_ms + CLEAR_ROAD_MS, lane))
                return body[::-1], headings[way]
        return None

    def _free_roads(self, until_ms: float) -> None:
        while self._reserved and self._reserved[0][0] <= until_ms:
            _, lane = self._reserved.popleft()
            self._roads[lane] = bytes(len(self._roads[lane]))


def _line(start: Cell, direction: Heading, length: int) -> list[Cell]:
    dx, dy = STEPS[direction]
    return [(start[0] + dx * n, start[1] + dy * n) for n in range(length)]


def _is_clear(board: Board, top_left: Cell, bottom_right: Cell, margin: int) -> bool:
    (left, top), (right, bottom), width = top_left, bottom_right, board.width
    left, right = max(left - margin, 0), min(right + margin + 1, width)
    rows = range(max(top - margin, 0), min(bottom + margin + 1, board.height))
    return not any(any(board.grid[y * width + left : y * width + right]) for y in rows)


def _longest_run(
    board: Board, foods: Iterable[Cell], headings: Sequence[Heading]
) -> tuple[int, Cell, Heading]:
    """Its length, its first cell and its direction. It is searched as bytes, which is quick."""
    width, taken = board.width, bytearray(map(bool, board.grid))
    for x, y in foods:
        taken[y * width + x] = 1
    runs = []
    # Of two opposite headings, one will do.
    for heading in {STEPS[heading][0] != 0: heading for heading in headings}.values():
        dx, dy = STEPS[heading]
        rows = (taken[start : start + width] for start in range(0, len(taken), width))
        lines = b"\1".join(rows if dx else (taken[x::width] for x in range(width)))
        run = max(lines.split(b"\1"), key=len)
        start = lines.find(run) + (len(run) - 1 if dx + dy < 0 else 0)
        line, along = divmod(start, (width if dx else board.height) + 1)
        runs.append((len(run), (along, line) if dx else (line, along), heading))
    return max(runs)
