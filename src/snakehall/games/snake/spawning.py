"""Finding room for a new snake. A crowded board makes it no slower than a few dozen guesses."""

from collections.abc import Collection, Iterable, Sequence

from .board import STEPS, Board, Cell, Heading
from .dice import Dice

CLEAR_AHEAD = 5
_MARGIN = 2
_PICKY_GUESSES, _GUESSES = 8, 40

Spot = tuple[list[Cell], Heading]


def centre_spot(board: Board, length: int, heading: Heading) -> Spot | None:
    body = _line((board.width // 2, board.height // 2), heading.opposite, length)
    free = all(board.contains(cell) and not board.count(cell) for cell in body)
    return (body, heading) if free else None


def find_spot(
    board: Board, foods: Collection[Cell], dice: Dice, length: int, headings: Sequence[Heading]
) -> Spot | None:
    """A straight body on free cells with a clear run ahead, or as much of one as there is."""
    reach = length + CLEAR_AHEAD - 1
    for guess in range(_GUESSES):
        heading = headings[dice.below(len(headings))]
        tail, (dx, dy) = board.cell_at(dice.below(len(board.grid))), STEPS[heading]
        end = tail[0] + dx * reach, tail[1] + dy * reach
        # The margin keeps a new snake from appearing right in front of someone's head.
        if board.contains(end) and _is_clear(board, tail, end, _MARGIN * (guess < _PICKY_GUESSES)):
            body = _line(tail, heading, length)
            if not any(cell in foods for cell in body):
                return body[::-1], heading
    run, tail, heading = _longest_run(board, foods, headings)
    return (_line(tail, heading, length)[::-1], heading) if run >= length else None


def _line(start: Cell, direction: Heading, length: int) -> list[Cell]:
    dx, dy = STEPS[direction]
    return [(start[0] + dx * n, start[1] + dy * n) for n in range(length)]


def _is_clear(board: Board, one_end: Cell, other_end: Cell, margin: int) -> bool:
    (left, top), (right, bottom) = sorted((one_end, other_end))
    left, right = max(left - margin, 0), min(right + margin + 1, board.width)
    top, bottom = max(top - margin, 0), min(bottom + margin + 1, board.height)
    grid, width = board.grid, board.width
    if right - left < bottom - top:
        return not any(
            any(grid[top * width + x : bottom * width : width]) for x in range(left, right)
        )
    return not any(any(grid[y * width + left : y * width + right]) for y in range(top, bottom))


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
