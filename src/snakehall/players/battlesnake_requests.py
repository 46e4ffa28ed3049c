"""A position as a Battlesnake bot is sent it. In its world, y grows upwards."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from ..games.snake.board import Cell
from ..games.snake.position import Position
from ..games.snake.rules import SnakeRules
from ..games.snake.snake import FrozenSnake

USUAL_LOOK = {"color": "#888888", "head": "default", "tail": "default"}
_FULL_HEALTH = 100


class TheirCell(Struct, gc=False):
    x: int
    y: int


class TheirSnake(Struct, gc=False):
    id: str
    name: str
    health: int
    length: int
    head: TheirCell
    body: list[TheirCell]
    customizations: dict[str, str]
    latency: str = "0"
    shout: str = ""
    squad: str = ""


def describe_snake(name: str, snake: FrozenSnake, rules: SnakeRules) -> TheirSnake:
    body = _describe_cells(snake.body, rules)
    if len(body) == 1:
        body *= 2  # these bots take a neck for granted
    return TheirSnake(
        id=name,
        name=name,
        health=min(snake.health or _FULL_HEALTH, _FULL_HEALTH),
        length=len(body),
        head=body[0],
        body=body,
        customizations=USUAL_LOOK,
    )


def describe_board(position: Position, you: TheirSnake) -> dict[str, Any]:
    """Describe the board, on which `you` stands for the snake of that name if it is alive."""
    snakes = position.shared(_describe_snakes)
    return {
        "height": position.rules.board_height,
        "width": position.rules.board_width,
        "food": _describe_cells(position.foods, position.rules),
        "hazards": [],
        "snakes": [you if snake.id == you.id else snake for snake in snakes],
    }


def describe_rules(rules: SnakeRules, alone: bool) -> dict[str, Any]:
    if rules.edges == "wrap":
        name = "wrapped"
    elif alone and rules.last_snake_wins:
        name = "solo"
    else:
        name = "standard"
    # Their figure is one point more than the chance that it gives.
    food_chance = rules.extra_food_percent + 1 if rules.extra_food_percent else 0
    squad_keys = "allowBodyCollisions", "sharedElimination", "sharedHealth", "sharedLength"
    settings = {
        "foodSpawnChance": food_chance,
        "minimumFood": rules.food_count,
        "hazardDamagePerTurn": 14,
        "hazardMap": "",
        "hazardMapAuthor": "",
        "royale": {"shrinkEveryNTurns": 25},
        "squad": dict.fromkeys(squad_keys, False),
    }
    return {"name": name, "version": "snakehall", "settings": settings}


def _describe_snakes(position: Position) -> list[TheirSnake]:
    return [describe_snake(name, snake, position.rules) for name, snake in position.living.items()]


def _describe_cells(cells: Iterable[Cell], rules: SnakeRules) -> list[TheirCell]:
    top = rules.board_height - 1
    return [TheirCell(x, top - y) for x, y in cells]
