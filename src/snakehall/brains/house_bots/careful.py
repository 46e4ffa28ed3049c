"""A brain that finds a path to food, and avoids dead ends and the head-ons that it would lose.

The server runs it between ticks, so each of its searches has a bound.
"""

import heapq
from typing import NamedTuple

from snakehall import Direction, Game, Point, Snake

MOST_PATH_CELLS = 250
MOST_ROOM_CELLS = 200
WAYS = tuple(Direction)


def move(game: Game) -> Direction | None:
    moves = game.safe_moves()
    if not game.bodies_collide or len(moves) < 2:
        return game.toward(game.food)
    to_food = first_step_to_food(game, moves)
    moves.sort(key=lambda way: way != to_food)
    if is_starving(game):
        return moves[0]  # any risk is better than starving

    room_needed = min(2 * len(game.body), MOST_ROOM_CELLS)
    rivals = {snake.head: snake for snake in game.others}

    def prospects(way: Direction) -> tuple[int, bool]:
        room = count_room(game, game.next_cell(way), room_needed)
        return room, wins_every_head_on(game, way, rivals)

    if prospects(moves[0]) == (room_needed, True):
        return moves[0]
    return max(moves, key=prospects)


def is_starving(game: Game) -> bool:
    if game.health is None or game.food is None:
        return False
    return game.health <= game.distance(game.food) + 1


def wins_every_head_on(game: Game, way: Direction, rivals: dict[Point, Snake]) -> bool:
    """Look at each rival that could move to the same cell. `rivals` has them by their heads."""
    cell = game.next_cell(way)
    for side in WAYS:
        rival = rivals.get(game.next_cell(side, cell))
        if rival is None:
            continue
        if len(rival.body) >= len(game.body):
            return False
        later = game.after({game.me.name: way, rival.name: side.opposite})
        if not later.alive or rival.name not in later.deaths:
            return False
    return True


class Path(NamedTuple):
    """A path that the search has begun. Paths sort with the most promising first."""

    least_steps: int  # in all, if nothing is in the way from here on
    steps_left: int
    end: Point
    first_step: Direction


def first_step_to_food(game: Game, moves: list[Direction]) -> Direction | None:
    """Search for the nearest food with A*. If that takes too long, follow the closest path."""
    food = game.food
    if food is None:
        return None
    paths: list[Path] = []
    seen: set[Point] = set()

    def reach(cell: Point, steps: int, first_step: Direction) -> None:
        seen.add(cell)
        steps_left = game.distance(cell, food)
        heapq.heappush(paths, Path(steps + steps_left, steps_left, cell, first_step))

    for way in moves:
        reach(game.next_cell(way), 1, way)
    while paths and len(seen) < MOST_PATH_CELLS:
        path = heapq.heappop(paths)
        if path.steps_left == 0:
            return path.first_step
        steps_taken = path.least_steps - path.steps_left
        for cell in neighbours(game, path.end):
            if cell not in seen and game.is_safe(cell):
                reach(cell, steps_taken + 1, path.first_step)
    if not paths:
        return None
    return min(paths, key=lambda path: path.steps_left).first_step


def count_room(game: Game, start: Point, enough: int) -> int:
    """Count the cells that can be reached from `start`. A way to our own tail is always enough."""
    tail = game.body[-1]
    found = [start]
    seen = {start}
    for cell in found:
        if len(found) >= enough or cell == tail:
            return enough
        for near in neighbours(game, cell):
            if near not in seen and game.is_safe(near):
                seen.add(near)
                found.append(near)
    return len(found)


def neighbours(game: Game, cell: Point) -> list[Point]:
    return [game.next_cell(way, cell) for way in WAYS]
