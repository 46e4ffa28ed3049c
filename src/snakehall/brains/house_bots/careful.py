"""A brain that finds a path to food, and avoids hazards, dead ends and head-ons that it would lose.

The server runs it between ticks, so each of its searches has a bound.
"""

import heapq
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from snakehall import Direction, Game, Point, Snake

MOST_PATH_CELLS = 250
MOST_ROOM_CELLS = 200
WAYS = tuple(Direction)


def move(game: Game) -> Direction | None:
    moves = game.safe_moves()
    if not game.bodies_collide or len(moves) < 2:
        return game.toward(game.food)
    if game.always_grows:
        return keep_most_room(game, moves)
    wanted = first_step_to_food_or_shelter(game, moves)
    moves.sort(key=lambda way: (way != wanted, game.next_cell(way) in game.hazards))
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


def keep_most_room(game: Game, moves: list[Direction]) -> Direction:
    """Choose a move where snakes always grow. No tail will make way, so only room matters."""
    rivals = {snake.head: snake for snake in game.others}
    nearest_head = min(rivals, key=game.distance, default=game.head)

    def prospects(way: Direction) -> tuple[int, bool, int]:
        start = game.next_cell(way)
        room = list(islice(flood(game, start), MOST_ROOM_CELLS))
        nearer_to_us = sum(
            game.distance(cell, start) < game.distance(cell, nearest_head) for cell in room
        )
        return len(room), wins_every_head_on(game, way, rivals), nearer_to_us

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


def first_step_to_food_or_shelter(game: Game, moves: list[Direction]) -> Direction | None:
    """Head for food. If none can be reached, head for the nearest cell that is no hazard."""
    hazards = Counter(game.hazards)

    def remoteness(food: Point) -> int:
        return game.distance(food) + hazards.get(food, 0) * game.hazard_damage

    food = min(game.foods, key=remoteness, default=None)
    to_food = first_step_to(game, food, moves, hazards) if food else None
    if to_food or game.head not in hazards:
        return to_food
    for cell in islice(flood(game, game.head), MOST_PATH_CELLS):
        if cell not in hazards:
            return first_step_to(game, cell, moves, hazards)
    return None


class Path(NamedTuple):
    """A path that the search has begun. Paths sort with the most promising first."""

    least_cost: int  # in all, if nothing is in the way from here on
    steps_left: int
    end: Point
    first_step: Direction


def first_step_to(
    game: Game, goal: Point, moves: list[Direction], hazards: Counter[Point]
) -> Direction | None:
    """Search with A* for the path that costs the least health, and that no hazard makes deadly.

    If that takes too long, follow the closest path.
    """
    paths: list[Path] = []
    seen: set[Point] = set()

    def reach(cell: Point, cost: int, first_step: Direction) -> None:
        seen.add(cell)
        if cell in hazards and cell not in game.foods:
            cost += hazards[cell] * game.hazard_damage
            if game.health is not None and cost >= game.health:
                return
        steps_left = game.distance(cell, goal)
        heapq.heappush(paths, Path(cost + steps_left, steps_left, cell, first_step))

    for way in moves:
        reach(game.next_cell(way), 1, way)
    while paths and len(seen) < MOST_PATH_CELLS:
        path = heapq.heappop(paths)
        if path.steps_left == 0:
            return path.first_step
        cost_so_far = path.least_cost - path.steps_left
        for cell in neighbours(game, path.end):
            if cell not in seen and game.is_safe(cell):
                reach(cell, cost_so_far + 1, path.first_step)
    if not paths:
        return None
    return min(paths, key=lambda path: path.steps_left).first_step


def count_room(game: Game, start: Point, enough: int) -> int:
    """Count the cells that can be reached from `start`. A way to our own tail is always enough."""
    tail = game.body[-1]
    room = 0
    for cell in flood(game, start):
        room += 1
        if room == enough or cell == tail:
            return enough
    return room


def flood(game: Game, start: Point) -> Iterator[Point]:
    """Yield `start`, and then each cell that can be reached from it, nearest first."""
    found = [start]
    seen = {start}
    yield start
    for cell in found:
        for near in neighbours(game, cell):
            if near not in seen and game.is_safe(near):
                seen.add(near)
                found.append(near)
                yield near


def neighbours(game: Game, cell: Point) -> list[Point]:
    return [game.next_cell(way, cell) for way in WAYS]
