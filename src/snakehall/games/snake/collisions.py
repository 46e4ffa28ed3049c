"""Who dies, judged on the board after every snake has moved.

Only the *suspects* need looking at: the snakes whose heads entered a cell that was covered at the
time. Of any two heads that meet or swap cells, at least one is a suspect. A suspect may yet be
innocent, if what covered its cell was a tail that moved on later in the same tick.
"""

from collections.abc import Collection, Iterable

from .board import Board, Cell
from .causes import Cause
from .snake import MovingSnake


def find_collisions(
    board: Board, moved: Iterable[MovingSnake], suspects: list[MovingSnake]
) -> dict[int, Cause]:
    """Return the deaths under the rule that a head-on kills both snakes."""
    heads: dict[Cell, list[MovingSnake]] = {}  # on the cells that suspects entered or left
    for snake in suspects:
        heads[snake.body[0]] = []
        heads[_came_from(snake)] = []
    for snake in moved:
        if snake.body[0] in heads:
            heads[snake.body[0]].append(snake)

    deaths: dict[int, Cause] = {}
    for snake in suspects:
        head = snake.body[0]
        swapped = [other for other in heads[_came_from(snake)] if _came_from(other) == head]
        rivals = [other for other in heads[head] + swapped if other is not snake]
        if rivals:
            for crashed in (snake, *rivals):
                deaths[crashed.id] = "head-on"
        elif board.count(head) > 1 and snake.id not in deaths:
            deaths[snake.id] = "self" if snake.body.count(head) > 1 else "snake"
    return deaths


def find_losers(
    board: Board, moved: Collection[MovingSnake], suspects: list[MovingSnake]
) -> dict[int, Cause]:
    """Return the deaths under the rule that the longer snake wins a head-on.

    Running into a body is judged first, so two snakes that swap cells both die.
    """
    shared_cells = {snake.body[0] for snake in suspects if board.count(snake.body[0]) > 1}
    deaths: dict[int, Cause] = {}
    for cell in shared_cells:
        arrivals = [snake for snake in moved if snake.body[0] == cell]
        has_a_body = board.count(cell) > len(arrivals)
        for snake in arrivals:
            if snake.body.count(cell) > 1:
                deaths[snake.id] = "self"
            elif has_a_body:
                deaths[snake.id] = "snake"
            elif not _is_longest(snake, arrivals):
                deaths[snake.id] = "head-on"
    return deaths


def _is_longest(snake: MovingSnake, arrivals: list[MovingSnake]) -> bool:
    length = _length_before_move(snake)
    return all(_length_before_move(other) < length for other in arrivals if other is not snake)


def _length_before_move(snake: MovingSnake) -> int:
    """Return the length that counts: of two that reach a food, one may have grown already."""
    has_grown = snake.vacated is None
    return len(snake.body) - 1 if has_grown else len(snake.body)


def _came_from(snake: MovingSnake) -> Cell:
    if len(snake.body) > 1:
        return snake.body[1]
    return snake.body[0] if snake.vacated is None else snake.vacated
