"""The house bots. The server runs most of them between ticks, so each search has a bound."""

import heapq
import random
from collections.abc import Callable

from ..games.snake.board import Cell
from .directions import Direction
from .expert import expert
from .game import Game, Snake

Brain = Callable[[Game], Direction | None]

_WAYS = tuple(Direction)
_PATH_CELLS = 250
_ROOM_CELLS = 200


def make_random(chance: random.Random) -> Brain:
    def move(game: Game) -> Direction | None:
        moves = game.safe_moves()
        return chance.choice(moves) if moves else None

    return move


def greedy(game: Game) -> Direction | None:
    return game.toward(game.food)


def careful(game: Game) -> Direction | None:
    """Takes the shortest way to food that has room for its body and no head-on that it loses."""
    moves = game.safe_moves()
    if not game.bodies_collide or len(moves) < 2:
        return game.toward(game.food)
    best = _first_step(game, moves)
    moves.sort(key=lambda way: way != best)
    if game.health and game.food and game.health <= game.distance(game.food) + 1:
        return moves[0]  # any risk is better than starving
    needed = min(2 * len(game.body), _ROOM_CELLS)
    rivals = {snake.head: snake for snake in game.others}

    def prospects(way: Direction) -> tuple[int, bool]:
        cell = game.next_cell(way)
        near = {side: rivals.get(game.next_cell(side, cell)) for side in _WAYS}
        wins = (_beats(game, way, rival, side.opposite) for side, rival in near.items() if rival)
        return _room_at(game, cell, needed), all(wins)

    if prospects(moves[0]) == (needed, True):
        return moves[0]
    return max(moves, key=prospects)


def _beats(game: Game, way: Direction, rival: Snake, their_way: Direction) -> bool:
    if len(rival.body) >= len(game.body):
        return False
    return (
        rival.name in (later := game.after({game.me.name: way, rival.name: their_way})).deaths
        and later.alive
    )


def _around(game: Game, cell: Cell) -> list[Cell]:
    return [game.next_cell(way, cell) for way in _WAYS]


def _first_step(game: Game, moves: list[Direction]) -> Direction | None:
    """A* to the nearest food. If the search runs out, the way to the nearest cell that it saw."""
    food = game.food
    if food is None:
        return None
    frontier: list[tuple[int, int, Cell, Direction]] = []
    seen: set[Cell] = set()

    def reach(cell: Cell, steps: int, first: Direction) -> None:
        seen.add(cell)
        left = game.distance(cell, food)
        heapq.heappush(frontier, (steps + left, left, cell, first))

    for way in moves:
        reach(game.next_cell(way), 1, way)
    while frontier and len(seen) < _PATH_CELLS:
        total, left, cell, first = heapq.heappop(frontier)
        if not left:
            return first
        for near in _around(game, cell):
            if near not in seen and game.is_safe(near):
                reach(near, total - left + 1, first)
    return min(frontier, key=lambda entry: entry[1])[3] if frontier else None


def _room_at(game: Game, start: Cell, enough: int) -> int:
    """How many cells can be reached from here. A way to its own tail is always enough."""
    tail = game.body[-1]
    found, seen = [start], {start}
    for cell in found:
        if len(found) >= enough or cell == tail:
            return enough
        for near in _around(game, cell):
            if near not in seen and game.is_safe(near):
                seen.add(near)
                found.append(near)
    return len(found)


HOUSE_BOTS: dict[str, Callable[[random.Random], Brain]] = {
    "careful": lambda _: careful,
    "greedy": lambda _: greedy,
    "random": make_random,
    "expert": lambda _: expert,  # too costly for the server's own loop
}
