"""Who dies, judged on the board after every snake has moved."""

from collections.abc import Collection, Iterable

from .board import Board, Cell
from .causes import Cause
from .snake import MovingSnake


def find_collisions(
    board: Board, moved: Iterable[MovingSnake], suspects: list[MovingSnake]
) -> dict[int, Cause]:
    """`suspects` entered a covered cell. Of any two heads that meet or swap, one is among them."""
    watched = {cell for snake in suspects for cell in (snake.body[0], _came_from(snake))}
    heads: dict[Cell, list[MovingSnake]] = {cell: [] for cell in watched}
    for snake in [snake for snake in moved if snake.body[0] in watched]:
        heads[snake.body[0]].append(snake)

    deaths: dict[int, Cause] = {}
    for snake in suspects:
        head = snake.body[0]
        swapped = [other for other in heads[_came_from(snake)] if _came_from(other) == head]
        rivals = [other for other in heads[head] + swapped if other is not snake]
        if rivals:
            deaths.update((crashed.id, "head-on") for crashed in (snake, *rivals))
        elif board.count(head) > 1:
            deaths.setdefault(snake.id, "self" if snake.body.count(head) > 1 else "snake")
    return deaths


def find_losers(
    board: Board, moved: Collection[MovingSnake], suspects: list[MovingSnake]
) -> dict[int, Cause]:
    """Where the longer head wins. A body comes before a head, so two that swap cells both die."""
    deaths: dict[int, Cause] = {}
    for cell in {snake.body[0] for snake in suspects if board.count(snake.body[0]) > 1}:
        here = [snake for snake in moved if snake.body[0] == cell]
        for snake in here:
            if snake.body.count(cell) > 1:
                deaths[snake.id] = "self"
            elif board.count(cell) > len(here):
                deaths[snake.id] = "snake"
            elif any(_length(other) >= _length(snake) for other in here if other is not snake):
                deaths[snake.id] = "head-on"
    return deaths


def _length(snake: MovingSnake) -> int:
    """As it was before the move: of two that eat, one may have grown already."""
    return len(snake.body) - (snake.vacated is None)


def _came_from(snake: MovingSnake) -> Cell:
    return snake.body[1] if len(snake.body) > 1 else snake.vacated or snake.body[0]
