"""Who dies, judged on the board after every snake has moved."""

from collections.abc import Iterable

from .board import Board, Cell
from .causes import Cause
from .snake import Snake


def find_collisions(
    board: Board, moved: Iterable[Snake], suspects: list[Snake]
) -> dict[int, Cause]:
    """`suspects` entered a covered cell. Of any two heads that meet or swap, one is among them."""
    if not suspects:
        return {}
    watched = {cell for snake in suspects for cell in (snake.body[0], _came_from(snake))}
    heads: dict[Cell, list[Snake]] = {cell: [] for cell in watched}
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


def _came_from(snake: Snake) -> Cell:
    return snake.body[1] if len(snake.body) > 1 else snake.vacated or snake.body[0]
