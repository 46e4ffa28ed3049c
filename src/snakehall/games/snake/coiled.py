"""Where coiled snakes start, and the food that they start with: Battlesnake's layout."""

from collections.abc import Container, Sequence
from itertools import chain, product
from typing import TypeVar

from .board import Board, Cell
from .dice import Dice

T = TypeVar("T")


def starting_places(board: Board, count: int, dice: Dice) -> list[Cell]:
    """None, if the board has no layout for so many."""
    side = board.width
    if side != board.height or side < 7:
        return []
    if count <= 8:
        low, middle, high = 1, (side - 1) // 2, side - 2
        corners = [(low, low), (low, high), (high, low), (high, high)]
        sides = [(low, middle), (middle, low), (middle, high), (high, middle)]
        first, second = _shuffled([corners, sides], dice)
        return (_shuffled(first, dice) + _shuffled(second, dice))[:count]
    if count > 16 or side < 11:
        return []
    half = side // 2
    near = half // 3, half - half // 3
    far = side - 1 - near[0], side - 1 - near[1]
    quadrants = [_shuffled(list(product(xs, ys)), dice) for xs in (near, far) for ys in (near, far)]
    first_quadrant = dice.below(4)
    return [quadrants[(first_quadrant + n) % 4].pop() for n in range(count)]


def free_place(board: Board, foods: Container[Cell], dice: Dice) -> Cell | None:
    """All are of one colour on a chequered board, so that any two heads can meet."""
    area, centre = len(board.grid), _centre(board)
    first = dice.below(area)
    draws = (dice.below(area) for _ in range(30))
    for index in chain(draws, range(first, area), range(first)):
        cell = board.cell_at(index)
        if not (sum(cell) % 2 or board.grid[index] or cell == centre or cell in foods):
            return cell
    return None


def starting_food(board: Board, heads: Sequence[Cell], dice: Dice) -> list[Cell] | None:
    """One in the centre, and one two moves from each head. None if the board has no layout."""
    side, centre = board.width, _centre(board)
    if side != board.height or side < 7:
        return None
    foods: list[Cell] = []
    for head in heads if side >= 11 or len(heads) <= 4 else ():
        choices = [
            cell
            for cell in product((head[0] - 1, head[0] + 1), (head[1] - 1, head[1] + 1))
            if any((cell[n] - head[n]) * (head[n] - centre[n]) > 0 for n in (0, 1))
            and not set(cell) <= {0, side - 1}
            and board.contains(cell)
            and not (cell in foods or board.count(cell))
        ]
        if choices:
            foods.append(choices[dice.below(len(choices))])
    return foods if board.count(centre) else [*foods, centre]


def _centre(board: Board) -> Cell:
    return (board.width - 1) // 2, (board.height - 1) // 2


def _shuffled(items: list[T], dice: Dice) -> list[T]:
    return [items.pop(dice.below(left)) for left in range(len(items), 0, -1)]
