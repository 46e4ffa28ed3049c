"""What `move` is given, and some questions that it can ask about the board."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

Direction = Literal["up", "right", "down", "left"]
Cell = tuple[int, int]  # (x, y). (0, 0) is top left, and y grows downwards.

DIRECTIONS: list[Direction] = ["up", "right", "down", "left"]
STEPS = {"up": (0, -1), "right": (1, 0), "down": (0, 1), "left": (-1, 0)}
OPPOSITE = {"up": "down", "right": "left", "down": "up", "left": "right"}


@dataclass
class Snake:
    name: str
    body: list[Cell]  # head first
    direction: Direction
    health: int | None  # ticks until it starves, or None in a room with no hunger

    @property
    def head(self) -> Cell:
        return self.body[0]


@dataclass
class Game:
    tick: int  # it is 0 at the start of each game
    width: int
    height: int
    wraps: bool  # whether an edge leads to the opposite one. If not, it kills.
    bodies_collide: bool  # whether running into a snake kills
    can_reverse: bool  # whether the server lets a snake turn straight back
    foods: list[Cell]  # there may be none
    hazards: list[Cell]  # the cells that take extra health, if the room has any
    me: Snake
    others: list[Snake]  # only the living


def step(game: Game, cell: Cell, direction: Direction) -> Cell:
    """Return the next cell in a direction. It is off the board if a wall is there."""
    across, down = STEPS[direction]
    x = cell[0] + across
    y = cell[1] + down
    if game.wraps:
        return x % game.width, y % game.height
    return x, y


def distance(game: Game, start: Cell, end: Cell) -> int:
    """Count the moves from one cell to another, if no snake is in the way."""
    across = abs(start[0] - end[0])
    down = abs(start[1] - end[1])
    if game.wraps:
        return min(across, game.width - across) + min(down, game.height - down)
    return across + down


def safe_moves(game: Game) -> list[Direction]:
    """Return the directions that lead into no wall and no body. There may be none."""
    blocked = blocked_cells(game)
    is_coiled = len(set(game.me.body)) == 1
    moves = []
    for direction in DIRECTIONS:
        is_reversing = direction == OPPOSITE[game.me.direction]
        if is_reversing and not (is_coiled and game.can_reverse):
            continue
        cell = step(game, game.me.head, direction)
        if is_on_board(game, cell) and cell not in blocked:
            moves.append(direction)
    return moves


def is_contested(game: Game, cell: Cell) -> bool:
    """Tell whether a rival that is at least as long as you could move to this cell too."""
    if not game.bodies_collide:
        return False
    rivals = [snake for snake in game.others if len(snake.body) >= len(game.me.body)]
    return any(distance(game, rival.head, cell) == 1 for rival in rivals)


def is_cramped(game: Game, cell: Cell) -> bool:
    """Tell whether this cell leads to fewer free cells than your snake is long."""
    blocked = blocked_cells(game)
    reached = {cell}
    waiting = [cell]
    while waiting and len(reached) < len(game.me.body):
        here = waiting.pop()
        for direction in DIRECTIONS:
            near = step(game, here, direction)
            if is_on_board(game, near) and near not in blocked and near not in reached:
                reached.add(near)
                waiting.append(near)
    return len(reached) < len(game.me.body)


def is_on_board(game: Game, cell: Cell) -> bool:
    return 0 <= cell[0] < game.width and 0 <= cell[1] < game.height


def blocked_cells(game: Game) -> set[Cell]:
    """Return the cells that bodies will still cover after this tick.

    A snake leaves its last cell. A tail that will stay put is in its body twice.
    """
    if not game.bodies_collide:
        return set()
    blocked = set()
    for snake in [game.me, *game.others]:
        blocked.update(snake.body[:-1])
    return blocked
