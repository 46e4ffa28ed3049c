"""Finding room for a new snake. A crowded board makes it no slower than a few dozen guesses.

A new snake is straight, and has a *road* of free cells ahead so that its player has time to react.
Its body and its road make a *lane*. The spawner guesses at lanes, and wishes for less each time
that a batch of guesses fails. As a last resort it searches the board for the longest free run.
"""

import math
from collections import deque
from collections.abc import Collection, Container, Iterable, Sequence
from typing import NamedTuple

from .board import STEPS, Board, Cell, Heading
from .dice import Dice
from .rules import SnakeRules

CLEAR_ROAD_MS = 3000
_SHORT_ROAD = 5  # cells
_WIDE_ROLL = 1 << 62  # wide enough for one roll to choose both a heading and a place
_TAKEN = b"\1"  # in a map of the board that has a byte for each cell


class Spot(NamedTuple):
    body: list[Cell]  # head first
    heading: Heading


class _Wish(NamedTuple):
    guesses: int
    long_road: bool
    uncrossed: bool  # by the road of another new snake
    margin: int  # keeps a new snake from appearing right in front of someone's head


_WISHES = (
    _Wish(guesses=6, long_road=True, uncrossed=True, margin=2),
    _Wish(guesses=40, long_road=True, uncrossed=True, margin=0),
    _Wish(guesses=20, long_road=True, uncrossed=False, margin=0),
    _Wish(guesses=30, long_road=False, uncrossed=False, margin=0),
)


class _Run(NamedTuple):
    """A run is a straight line of free cells."""

    length: int
    start: Cell
    heading: Heading


def centre_spot(board: Board, length: int, heading: Heading) -> Spot | None:
    """Return the spot whose head is in the centre of the board, if it is free."""
    centre = (board.width // 2, board.height // 2)
    body = _line(centre, heading.opposite, length)
    is_free = all(board.contains(cell) and not board.count(cell) for cell in body)
    return Spot(body, heading) if is_free else None


class Spawner:
    def __init__(self, rules: SnakeRules, board: Board, dice: Dice) -> None:
        self._board = board
        self._dice = dice
        self._length = rules.snake_start_length
        self._harmless = rules.edges == "wrap" and not rules.bodies_collide
        # Snakes that all start the same way never cross each other's roads.
        self._may_cross = rules.bodies_collide and rules.first_heading == "random"
        self._tick_ms = rules.tick_ms
        self._now_ms = 0
        self._roads = bytearray(len(board.grid) if self._may_cross else 0)
        self._reserved: deque[tuple[int, slice]] = deque()  # until when, soonest first

    def count_time(self, tick_ms: int) -> None:
        """Let one tick pass, and free the roads whose time is up."""
        self._tick_ms = tick_ms
        self._now_ms += tick_ms
        self._free_roads(self._now_ms)

    def clear(self) -> None:
        self._free_roads(math.inf)

    def find_spot(self, foods: Collection[Cell], headings: Sequence[Heading]) -> Spot | None:
        """Find a straight body on free cells, with as much of a clear road ahead as there is."""
        long_road = max(math.ceil(CLEAR_ROAD_MS / self._tick_ms), _SHORT_ROAD)
        for wish in _WISHES:
            road = long_road if wish.long_road and not self._harmless else _SHORT_ROAD
            spot = self._guess(wish, self._length + road, foods, headings)
            if spot:
                return spot
        run = _longest_run(self._board, foods, headings)
        if run.length < self._length:
            return None
        return self._spot_from_tail(run.start, run.heading)

    def _guess(
        self, wish: _Wish, lane_length: int, foods: Container[Cell], headings: Sequence[Heading]
    ) -> Spot | None:
        """Try lanes at random, and return the spot in the first that meets the wish."""
        board = self._board
        width = board.width
        spans = {heading: _span(board, heading) for heading in headings}
        lane_length = min(lane_length, max(spans.values()))
        if lane_length < self._length:
            return None
        headings = [heading for heading in headings if spans[heading] >= lane_length]

        for _ in range(wish.guesses):
            place, way = divmod(self._dice.below(_WIDE_ROLL), len(headings))
            heading = headings[way]
            dx, dy = STEPS[heading]
            across = abs(dx) * (lane_length - 1)
            down = abs(dy) * (lane_length - 1)
            # These count the columns and rows in which the lane's top left cell can be.
            columns = width - across
            rows = board.height - down
            top, left = divmod(place % (columns * rows), columns)
            right = left + across
            bottom = top + down
            stride = width if dy else 1
            lane = slice(top * width + left, bottom * width + right + 1, stride)

            if any(board.grid[lane]):
                continue
            if wish.uncrossed and _TAKEN in self._roads[lane]:
                continue
            if wish.margin and not _is_clear(board, (left, top), (right, bottom), wish.margin):
                continue
            tail = (left, top) if dx + dy > 0 else (right, bottom)
            spot = self._spot_from_tail(tail, heading)
            if any(cell in foods for cell in spot.body):
                continue
            if self._may_cross:
                self._roads[lane] = _TAKEN * lane_length
                self._reserved.append((self._now_ms + CLEAR_ROAD_MS, lane))
            return spot
        return None

    def _spot_from_tail(self, tail: Cell, heading: Heading) -> Spot:
        body = _line(tail, heading, self._length)
        body.reverse()
        return Spot(body, heading)

    def _free_roads(self, until_ms: float) -> None:
        while self._reserved and self._reserved[0][0] <= until_ms:
            _, lane = self._reserved.popleft()
            self._roads[lane] = bytes(len(self._roads[lane]))


def _is_horizontal(heading: Heading) -> bool:
    dx, _ = STEPS[heading]
    return dx != 0


def _span(board: Board, heading: Heading) -> int:
    """Return how many cells the board has that way."""
    return board.width if _is_horizontal(heading) else board.height


def _line(start: Cell, heading: Heading, length: int) -> list[Cell]:
    x, y = start
    dx, dy = STEPS[heading]
    return [(x + dx * n, y + dy * n) for n in range(length)]


def _is_clear(board: Board, top_left: Cell, bottom_right: Cell, margin: int) -> bool:
    """Tell whether no snake is in this rectangle, or within the margin around it."""
    left, top = top_left
    right, bottom = bottom_right
    first_x = max(left - margin, 0)
    end_x = min(right + margin + 1, board.width)
    first_y = max(top - margin, 0)
    end_y = min(bottom + margin + 1, board.height)
    for y in range(first_y, end_y):
        row_start = y * board.width
        if any(board.grid[row_start + first_x : row_start + end_x]):
            return False
    return True


def _longest_run(board: Board, foods: Iterable[Cell], headings: Sequence[Heading]) -> _Run:
    """Search the whole board. It is searched as bytes, which is quick."""
    taken = bytearray(map(bool, board.grid))
    for x, y in foods:
        taken[y * board.width + x] = 1
    # Of two opposite headings, one will do.
    heading_by_axis = {_is_horizontal(heading): heading for heading in headings}
    return max(_longest_run_along(board, taken, heading) for heading in heading_by_axis.values())


def _longest_run_along(board: Board, taken: bytearray, heading: Heading) -> _Run:
    width = board.width
    if _is_horizontal(heading):
        lines = [taken[start : start + width] for start in range(0, len(taken), width)]
    else:
        lines = [taken[x::width] for x in range(width)]
    # A taken cell between the lines keeps a run from going on into the next.
    joined = _TAKEN.join(lines)
    longest = max(joined.split(_TAKEN), key=len)
    index = joined.find(longest)
    if heading in (Heading.UP, Heading.LEFT):
        index += len(longest) - 1  # it starts from its other end
    line, along = divmod(index, _span(board, heading) + 1)
    start = (along, line) if _is_horizontal(heading) else (line, along)
    return _Run(len(longest), start, heading)
