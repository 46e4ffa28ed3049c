"""Where coiled snakes start, and the food that they start with: Battlesnake's layout.

Only a square board has a layout. Up to 8 snakes start in its corners and at the middles of its
sides, and up to 16 are dealt out among its quadrants. Any other snake takes a free place.
"""

from collections.abc import Container, Iterator, Sequence
from itertools import product
from typing import TypeVar

from .board import Board, Cell
from .dice import Dice

T = TypeVar("T")

_SMALL_SIDE = 7  # the smallest board that has a layout
_MEDIUM_SIDE = 11
_MOST_AROUND_THE_EDGE = 8
_MOST_IN_QUADRANTS = 16
_MOST_FED_ON_A_SMALL_BOARD = 4
_GUESSES = 30


def starting_places(board: Board, count: int, dice: Dice) -> list[Cell]:
    """Return a cell for each snake, or an empty list if the board has no layout for so many."""
    if not _has_layout(board):
        return []
    side = board.width
    if count <= _MOST_AROUND_THE_EDGE:
        return _places_around_the_edge(side, dice)[:count]
    if count <= _MOST_IN_QUADRANTS and side >= _MEDIUM_SIDE:
        return _places_in_quadrants(side, count, dice)
    return []


def free_place(board: Board, foods: Container[Cell], dice: Dice) -> Cell | None:
    """Return a free cell for a snake, if there is one.

    All places are of one colour on a chequered board, so that any two heads can meet.
    """
    centre = _centre(board)
    for index in _search_order(len(board.grid), dice):
        cell = board.cell_at(index)
        is_right_colour = sum(cell) % 2 == 0
        is_taken = board.grid[index] or cell == centre or cell in foods
        if is_right_colour and not is_taken:
            return cell
    return None


def starting_food(board: Board, heads: Sequence[Cell], dice: Dice) -> list[Cell] | None:
    """Return a food two moves from each head and one in the centre, or None without a layout."""
    if not _has_layout(board):
        return None
    foods: list[Cell] = []
    if board.width >= _MEDIUM_SIDE or len(heads) <= _MOST_FED_ON_A_SMALL_BOARD:
        for head in heads:
            choices = [cell for cell in _food_places_near(board, head) if cell not in foods]
            if choices:
                foods.append(choices[dice.below(len(choices))])
    centre = _centre(board)
    if not board.count(centre):
        foods.append(centre)
    return foods


def _has_layout(board: Board) -> bool:
    return board.width == board.height and board.width >= _SMALL_SIDE


def _places_around_the_edge(side: int, dice: Dice) -> list[Cell]:
    """Return the corners and then the sides, or the other way about, all one cell from the wall."""
    low = 1
    middle = (side - 1) // 2
    high = side - 2
    corners = [(low, low), (low, high), (high, low), (high, high)]
    sides = [(low, middle), (middle, low), (middle, high), (high, middle)]
    first, second = _shuffled([corners, sides], dice)
    return _shuffled(first, dice) + _shuffled(second, dice)


def _places_in_quadrants(side: int, count: int, dice: Dice) -> list[Cell]:
    """Deal the snakes out to the quadrants in turn. Each quadrant has four places."""
    half = side // 2
    inset = half // 3
    near = [inset, half - inset]
    far = [side - 1 - offset for offset in near]
    quadrants = []
    for columns, rows in product((near, far), repeat=2):
        quadrants.append(_shuffled(list(product(columns, rows)), dice))

    first = dice.below(len(quadrants))
    places = []
    for turn in range(first, first + count):
        places.append(quadrants[turn % len(quadrants)].pop())
    return places


def _search_order(area: int, dice: Dice) -> Iterator[int]:
    """Yield a few indexes at random, and then all of them from a random start."""
    start = dice.below(area)
    for _ in range(_GUESSES):
        yield dice.below(area)
    yield from range(start, area)
    yield from range(start)


def _food_places_near(board: Board, head: Cell) -> Iterator[Cell]:
    """Yield the free cells diagonal to a head that lead away from the centre, but to no corner."""
    head_x, head_y = head
    centre_x, centre_y = _centre(board)
    edges = (0, board.width - 1)
    for dx, dy in product((-1, 1), repeat=2):
        x = head_x + dx
        y = head_y + dy
        leads_outward = dx * (head_x - centre_x) > 0 or dy * (head_y - centre_y) > 0
        is_corner = x in edges and y in edges
        is_free = board.contains((x, y)) and not board.count((x, y))
        if leads_outward and is_free and not is_corner:
            yield x, y


def _centre(board: Board) -> Cell:
    return (board.width - 1) // 2, (board.height - 1) // 2


def _shuffled(items: list[T], dice: Dice) -> list[T]:
    left = list(items)
    drawn = []
    while left:
        drawn.append(left.pop(dice.below(len(left))))
    return drawn
