"""Boards that are drawn as text, and the many trials that one of them makes.

    # . . * .      @ is your head, R is a rival's, and * is food. Each arrow is a cell of a body,
    # > > @ .      and points to the next cell towards its head. A snake with no arrows is coiled
    # . . . .      on one cell. A side that is drawn with # stays against the wall.

A trial is such a board, turned, mirrored, and put anywhere that it fits.
"""

from random import Random

from ..brains.from_position import read_position
from ..games.snake.board import Cell
from ..games.snake.position import Position
from ..games.snake.rules import PRESETS
from ..match.match import YOU
from .task import Task

RIVAL = "rival"

_RULES = PRESETS["battle"]
_LAST = _RULES.board_width - 1
_HEADS = {"@": YOU, "R": RIVAL}
_STEPS_TO_THE_HEAD = {"<": (-1, 0), ">": (1, 0), "^": (0, -1), "v": (0, 1)}
_WAYS_TO_TURN = {"none": 1, "mirror": 2, "all": 8}


def lay_out(task: Task, seed: int, number: int) -> Position:
    """Return one of a seed's trials. They go through every board, and every way of turning it."""
    lap, index = divmod(number, len(task.boards))
    chance = Random(f"{seed}/{number}")
    marks = _place(task.boards[index], chance)
    ways = _WAYS_TO_TURN[task.turns]
    way = (Random(f"{seed}/board {index}").randrange(ways) + lap * 5) % ways

    snakes = {}
    for head, mark in sorted(marks.items(), key=lambda each: each[1]):
        if mark in _HEADS:
            snakes[_HEADS[mark]] = [_turn(cell, way) for cell in _body_of(head, marks)]
    foods = [_turn(cell, way) for cell, mark in marks.items() if mark == "*"]
    chance.shuffle(foods)
    return read_position(_RULES, snakes, foods, health={}, hazards=())


def _place(board: str, chance: Random) -> dict[Cell, str]:
    """Put a drawing somewhere on the real board. Return the mark on each of its cells."""
    drawn = {
        (x, y): mark
        for y, row in enumerate(board.strip().splitlines())
        for x, mark in enumerate(row.split())
    }
    marks = {cell: mark for cell, mark in drawn.items() if mark != "#"}
    across = _shift([x for x, _ in marks], [x for x, _ in drawn], chance)
    down = _shift([y for _, y in marks], [y for _, y in drawn], chance)
    return {(x + across, y + down): mark for (x, y), mark in marks.items()}


def _shift(inside: list[int], with_walls: list[int], chance: Random) -> int:
    to_first_wall = -min(inside)
    to_last_wall = _LAST - max(inside)
    if min(with_walls) < min(inside):
        return to_first_wall
    if max(with_walls) > max(inside):
        return to_last_wall
    return chance.randint(to_first_wall, to_last_wall)


def _body_of(head: Cell, marks: dict[Cell, str]) -> list[Cell]:
    behind = {}
    for (x, y), mark in marks.items():
        if mark in _STEPS_TO_THE_HEAD:
            across, down = _STEPS_TO_THE_HEAD[mark]
            behind[x + across, y + down] = x, y
    body = [head]
    while body[-1] in behind:
        body.append(behind[body[-1]])
    return body if len(body) > 1 else body * _RULES.snake_start_length


def _turn(cell: Cell, way: int) -> Cell:
    x, y = cell
    if way & 1:
        x = _LAST - x
    if way & 2:
        y = _LAST - y
    return (y, x) if way & 4 else (x, y)
