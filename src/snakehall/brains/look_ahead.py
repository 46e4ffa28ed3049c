"""One tick on, without changing anything. A property test holds it to the engine."""

from collections.abc import Mapping

from ..games.snake.board import Cell
from ..games.snake.causes import Cause
from ..games.snake.snake import is_coiled
from .position import EngineSnake, Position


def advance(position: Position, turns: Mapping[str, int]) -> Position:
    rules, foods = position.rules, position.foods
    moved: dict[str, EngineSnake] = {}
    deaths: dict[str, Cause] = {}
    eaters = []
    for name, (body, heading, score, crowns, health) in position.living.items():
        turn = turns.get(name, heading)
        if rules.can_reverse or turn != heading ^ 2 or is_coiled(body):
            heading = turn
        head = position.step_from(body[0], heading)
        if head in foods:
            eaters.append(name)
            keeps_tail = rules.growth == "keep-tail" or len(body) == 1
            body = (head, *body) if keeps_tail else (head, *body[:-1], body[-2])
            score, health = score + 1, health and rules.max_health
        else:
            body, health = (head, *body[:-1]), health and health - 1
        moved[name] = EngineSnake(body, heading, score, crowns, health)
        if health == 0:
            deaths[name] = "hunger"
        elif not (0 <= head[0] < rules.board_width and 0 <= head[1] < rules.board_height):
            deaths[name] = "wall"
    if rules.bodies_collide:
        deaths |= _collide(position, moved, deaths)
    if eaters:
        dead_eat = rules.growth == "double-tail"
        eaten = {moved[name].body[0] for name in eaters if dead_eat or name not in deaths}
        foods = tuple(food for food in foods if food not in eaten)
    for name in deaths:
        del moved[name]
    tick, long_dead = position.tick + 1, (*position.long_dead, *position.deaths)
    return Position(
        rules, moved, foods, tick, position.tick_ms, position.seconds_left, deaths, long_dead
    )


def _collide(
    before: Position, moved: dict[str, EngineSnake], out: dict[str, Cause]
) -> dict[str, Cause]:
    longer_wins = before.rules.head_on == "longer-wins"
    behind_heads: set[Cell] = set()
    heads: dict[Cell, list[str]] = {}
    for name, snake in moved.items():
        if name not in out or (out[name] == "wall" and not longer_wins):
            behind_heads.update(snake.body[1:])
            heads.setdefault(snake.body[0], []).append(name)
    deaths: dict[str, Cause] = {}
    for head, names in heads.items():
        for name in names:
            body = moved[name].body
            if name in out:
                continue
            if not longer_wins and (len(names) > 1 or _has_swapped(name, head, before, heads)):
                deaths[name] = "head-on"
            elif head in behind_heads:
                deaths[name] = "self" if head in body[1:] else "snake"
            elif len(names) > 1 and sum(len(moved[each].body) >= len(body) for each in names) > 1:
                deaths[name] = "head-on"
    return deaths


def _has_swapped(name: str, head: Cell, before: Position, heads: dict[Cell, list[str]]) -> bool:
    now_behind_it = heads.get(before.living[name].body[0], ())
    return any(other != name and before.living[other].body[0] == head for other in now_behind_it)
