"""Playing one tick from a position, without changing it.

The engine changes its board in place, which is quick for a room but no use to a search. So this
is a second statement of the rules, and a property test holds it to the engine.
"""

from collections.abc import Mapping

from .board import Cell
from .causes import Cause
from .position import Position
from .snake import FrozenSnake, has_doubled_tail, is_coiled


def advance(position: Position, turns: Mapping[str, int]) -> Position:
    """Return the next position. No food or hazard appears in it, and nobody is reborn."""
    rules = position.rules
    moved = _glide(position, turns)
    deaths: dict[str, Cause] = {}
    foods = position.foods
    if moved is None:
        moved = {}
        for name, snake in position.living.items():
            moved[name] = _move(position, snake, turns.get(name, snake.heading))
        deaths = _find_starved_and_strays(position, moved)
        if rules.bodies_collide:
            deaths |= _find_collisions(position, moved, deaths)
        foods = _uneaten(position, moved, deaths)
        for name in deaths:
            del moved[name]
    if rules.always_grows:
        foods = ()
        moved = {name: _grow(position, snake) for name, snake in moved.items()}
    return position.followed_by(moved, foods, deaths)


def _glide(position: Position, turns: Mapping[str, int]) -> dict[str, FrozenSnake] | None:
    """Move every snake onto an empty cell, as in most ticks of a search, or else return None."""
    rules = position.rules
    solid = position.solid
    neighbours = rules.neighbours
    hunger = 1 if rules.max_health else 0
    most_health = rules.max_health
    heads = []
    moved = {}
    for name, snake in position.living.items():
        heading = turns.get(name, snake.heading)
        head = neighbours[snake.body[0]][heading]
        if head is None or head in solid or head in heads or heading == snake.heading ^ 2:
            return None
        health = snake.health - hunger
        if (
            head in position.foods
            or head in position.hazards
            or not hunger <= health <= most_health
        ):
            return None
        heads.append(head)
        moved[name] = FrozenSnake((head, *snake.body[:-1]), heading, snake.score, health)
    return moved


def _move(position: Position, snake: FrozenSnake, heading: int) -> FrozenSnake:
    rules = position.rules
    body = snake.body
    reverses = heading == snake.heading ^ 2
    if reverses and not rules.can_reverse and not is_coiled(body):
        heading = snake.heading
    head = position.step_from(body[0], heading)
    if head not in position.foods:
        health = position.health_after(snake.health, head)
        return FrozenSnake((head, *body[:-1]), heading, snake.score, health)
    keeps_tail = rules.growth == "keep-tail" or len(body) == 1
    grown = (head, *body) if keeps_tail else (head, *body[:-1], body[-2])
    return FrozenSnake(grown, heading, snake.score + 1, rules.max_health)


def _grow(position: Position, snake: FrozenSnake) -> FrozenSnake:
    body = snake.body if has_doubled_tail(snake.body) else (*snake.body, snake.body[-1])
    return FrozenSnake(body, snake.heading, snake.score, position.rules.max_health)


def _find_starved_and_strays(position: Position, moved: dict[str, FrozenSnake]) -> dict[str, Cause]:
    deaths: dict[str, Cause] = {}
    for name, snake in moved.items():
        if position.rules.max_health and not snake.health:
            deaths[name] = "hazard" if snake.body[0] in position.hazards else "hunger"
        elif not position.contains(snake.body[0]):
            deaths[name] = "wall"
    return deaths


def _find_collisions(
    before: Position, moved: dict[str, FrozenSnake], out: dict[str, Cause]
) -> dict[str, Cause]:
    """Judge the snakes that are not `out` already."""
    longer_wins = before.rules.head_on == "longer-wins"
    bodies: set[Cell] = set()  # without their heads
    heads: dict[Cell, list[str]] = {}
    for name, snake in moved.items():
        is_an_obstacle = name not in out or (out[name] == "wall" and not longer_wins)
        if is_an_obstacle:
            bodies.update(snake.body[1:])
            heads.setdefault(snake.body[0], []).append(name)

    deaths: dict[str, Cause] = {}
    for head, names in heads.items():
        heads_meet = len(names) > 1
        for name in names:
            if name in out:
                continue
            if not longer_wins and (heads_meet or _has_swapped(name, head, before, heads)):
                deaths[name] = "head-on"
            elif head in bodies:
                deaths[name] = "self" if head in moved[name].body[1:] else "snake"
            elif heads_meet and not _is_longest(name, names, moved):
                deaths[name] = "head-on"
    return deaths


def _has_swapped(name: str, head: Cell, before: Position, heads: dict[Cell, list[str]]) -> bool:
    """Tell whether this snake's head has changed places with another's."""
    old_head = before.living[name].body[0]
    for other in heads.get(old_head, ()):
        if other != name and before.living[other].body[0] == head:
            return True
    return False


def _is_longest(name: str, names: list[str], moved: dict[str, FrozenSnake]) -> bool:
    length = len(moved[name].body)
    return all(len(moved[other].body) < length for other in names if other != name)


def _uneaten(
    position: Position, moved: dict[str, FrozenSnake], deaths: dict[str, Cause]
) -> tuple[Cell, ...]:
    the_dead_eat = position.rules.growth == "double-tail"
    foods = position.foods
    for name, snake in moved.items():
        head = snake.body[0]
        if head in foods and (the_dead_eat or name not in deaths):
            foods = tuple(food for food in foods if food != head)
    return foods
