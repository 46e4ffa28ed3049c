"""Finding room for a new snake."""

from collections.abc import Container, Iterator, Sequence

from .board import STEPS, Board, Cell, Heading
from .dice import Dice

CLEAR_AHEAD = 5
_MARGIN = 2
_GUESSES = 30

Spot = tuple[list[Cell], Heading]


def centre_spot(board: Board, length: int, heading: Heading) -> Spot | None:
    body = _line((board.width // 2, board.height // 2), heading.opposite, length)
    free = all(board.contains(cell) and not board.count(cell) for cell in body)
    return (body, heading) if free else None


def find_spot(
    board: Board, foods: Container[Cell], dice: Dice, length: int, headings: Sequence[Heading]
) -> Spot | None:
    """A straight body on free cells with a clear run ahead, or as much of one as there is."""
    for _ in range(_GUESSES):
        heading = headings[dice.below(len(headings))]
        lane = _line(board.cell_at(dice.below(len(board.grid))), heading, length + CLEAR_AHEAD)
        body = lane[length - 1 :: -1]
        if _is_secluded(board, lane) and not any(cell in foods for cell in body):
            return body, heading
    runs = ((run, heading) for heading in headings for run in _free_runs(board, foods, heading))
    run, heading = max(runs, key=lambda found: len(found[0]))
    return (run[length - 1 :: -1], heading) if len(run) >= length else None


def _line(start: Cell, direction: Heading, length: int) -> list[Cell]:
    dx, dy = STEPS[direction]
    return [(start[0] + dx * n, start[1] + dy * n) for n in range(length)]


def _is_secluded(board: Board, lane: list[Cell]) -> bool:
    """The margin keeps a new snake from appearing right in front of someone's head."""
    if not board.contains(lane[-1]):
        return False
    (left, top), (right, bottom) = sorted((lane[0], lane[-1]))
    left, right = max(left - _MARGIN, 0), min(right + _MARGIN + 1, board.width)
    rows = range(max(top - _MARGIN, 0), min(bottom + _MARGIN + 1, board.height))
    return not any(any(board.grid[y * board.width + left : y * board.width + right]) for y in rows)


def _free_runs(board: Board, foods: Container[Cell], heading: Heading) -> Iterator[list[Cell]]:
    """Every unbroken stretch of free cells, each in the order that `heading` passes them."""
    dx, dy = STEPS[heading]
    if dx:
        starts = [(0 if dx > 0 else board.width - 1, y) for y in range(board.height)]
    else:
        starts = [(x, 0 if dy > 0 else board.height - 1) for x in range(board.width)]
    for start in starts:
        run: list[Cell] = []
        for cell in _line(start, heading, board.width if dx else board.height):
            if board.count(cell) or cell in foods:
                yield run
                run = []
            else:
                run.append(cell)
        yield run
