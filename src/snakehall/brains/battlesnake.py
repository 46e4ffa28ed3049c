"""A position as a Battlesnake request, and a request as a position.

In a request, y grows upwards, so each cell is turned over on its way in or out. The board then
looks the same in both worlds, and a move needs no translation: "up" is towards the top in both.

Reading takes whatever a real engine sends. So it ignores the keys that it does not need, lets
snakes overlap, and plays a ruleset that it does not know as `standard`.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from ..games.snake.board import Cell, Heading
from ..games.snake.hazards import count_hazards, list_hazards
from ..games.snake.position import Position
from ..games.snake.rules import PRESETS, SnakeRules
from ..games.snake.snake import FrozenSnake, is_coiled
from ..wording.numbering import number_repeats
from ..wording.quoting import printable, quote

Json = dict[str, Any]
Names = Mapping[str, str]  # each snake's name, by its id

USUAL_LOOK = {"color": "#888888", "head": "default", "tail": "default"}
USUAL_TIMEOUT_MS = 500

_LONGEST_SIDE = 100
_MOST_SNAKES = 256
_STANDARD = PRESETS["battle"]
_USUAL_SHRINK_TURNS = PRESETS["royale"].shrink_every_ticks
_LONGEST_TIMEOUT_MS = 3_600_000
_LARGEST_NUMBER = 2**31 - 1
_SQUAD_KEYS = "allowBodyCollisions", "sharedElimination", "sharedHealth", "sharedLength"


def write_request(position: Position, game: Json, turn: int, you: Json) -> Json:
    """Describe a position. `you` also stands on the board for the snake of its id, if alive."""
    rules = position.rules
    snakes = position.shared(_write_snakes)
    board = {
        "height": rules.board_height,
        "width": rules.board_width,
        "food": _write_cells(position.foods, rules),
        "hazards": _write_cells(list_hazards(position.hazards), rules),
        "snakes": [you if snake["id"] == you["id"] else snake for snake in snakes],
    }
    return {"game": game, "turn": turn, "board": board, "you": you}


def write_game(game_id: str, rules: SnakeRules, timeout_ms: int, alone: bool) -> Json:
    """Describe a game. It is `alone` if it began with one snake."""
    # Their figure is one point more than the chance that it gives.
    food_chance = rules.extra_food_percent + 1 if rules.extra_food_percent else 0
    settings = {
        "foodSpawnChance": food_chance,
        "minimumFood": rules.food_count,
        "hazardDamagePerTurn": rules.hazard_damage,
        "hazardMap": "",
        "hazardMapAuthor": "",
        "royale": {"shrinkEveryNTurns": rules.shrink_every_ticks or _USUAL_SHRINK_TURNS},
        "squad": dict.fromkeys(_SQUAD_KEYS, False),
    }
    ruleset = {"name": _name_ruleset(rules, alone), "version": "snakehall", "settings": settings}
    return {
        "id": game_id,
        "ruleset": ruleset,
        "map": "royale" if rules.shrink_every_ticks else "standard",
        "timeout": timeout_ms,
        "source": "custom",
    }


def _name_ruleset(rules: SnakeRules, alone: bool) -> str:
    """Choose the nearest ruleset. Where its name does not tell of a closing border, a map does."""
    wraps = rules.edges == "wrap"
    if rules.always_grows:
        return "wrapped_constrictor" if wraps else "constrictor"
    if wraps:
        return "wrapped"
    if rules.shrink_every_ticks:
        return "royale"
    return "solo" if alone and rules.last_snake_wins else "standard"


def write_snake(name: str, snake: FrozenSnake, rules: SnakeRules) -> Json:
    body = _write_cells(snake.body, rules)
    if len(body) == 1:
        body *= 2  # these bots take a neck for granted
    full_health = _STANDARD.max_health
    return {
        "id": name,
        "name": name,
        "health": min(snake.health or full_health, full_health),
        "length": len(body),
        "head": body[0],
        "body": body,
        "customizations": USUAL_LOOK,
        "latency": "0",
        "shout": "",
        "squad": "",
    }


def _write_snakes(position: Position) -> list[Json]:
    return [write_snake(name, snake, position.rules) for name, snake in position.living.items()]


def _write_cells(cells: Iterable[Cell], rules: SnakeRules) -> list[Json]:
    top = rules.board_height - 1
    return [{"x": x, "y": top - y} for x, y in cells]


class Asker(NamedTuple):
    """The game and the snake that a request is about."""

    game_id: str
    snake_id: str


def read_asker(request: object) -> Asker:
    """Raise ValueError if the request does not say who asks."""
    whole = _Part(request)
    return Asker(whole["game"]["id"].text(), whole["you"]["id"].text())


def read_request(request: object, earlier_names: Names) -> tuple[Position, Names]:
    """Return a request's position, and the names in it. Raise ValueError if it is no request.

    `earlier_names` are what this returned for the game's previous request, if there was one.
    """
    whole = _Part(request)
    names = _read_names(whole, earlier_names)
    return _read_position(whole, names), names


def _read_names(whole: "_Part", earlier: Names) -> Names:
    """Give each snake a name of its own, such as "ana" and "ana-2", and `you` one too if dead."""
    wanted: dict[str, str] = {}
    for snake in _list_snakes(whole):
        id = snake["id"].text()
        if id in wanted:
            raise ValueError(f"two snakes have the id {quote(id)}")
        wanted[id] = _read_name(snake)
    wanted.setdefault(whole["you"]["id"].text(), _read_name(whole["you"]))
    # Those who have a name choose first, so that it does not change when a namesake dies.
    ids = sorted(wanted, key=lambda id: id not in earlier)
    names = number_repeats(earlier.get(id, wanted[id]) for id in ids)
    return dict(zip(ids, names, strict=True))


def _read_position(whole: "_Part", names: Names) -> Position:
    rules = _read_rules(whole)
    board = whole["board"]
    foods = dict.fromkeys(_read_cell_on_board(food, rules) for food in board["food"].items())
    timeout = whole["game"].get("timeout", USUAL_TIMEOUT_MS)
    no_snakes = Position(
        rules=rules,
        living={},
        foods=tuple(foods),
        tick=whole["turn"].number(),
        tick_ms=timeout.number(1, _LONGEST_TIMEOUT_MS),
    )
    living = {}
    for snake in _list_snakes(whole):
        living[names[snake["id"].text()]] = _read_snake(snake, no_snakes)
    # The map `snail_mode` keeps the next turn's hazards off the board, where they do nothing.
    hazards = [_read_cell(hazard, rules) for hazard in board.get("hazards", []).items()]
    return replace(
        no_snakes,
        living=living,
        long_dead=tuple(name for name in names.values() if name not in living),
        hazards=count_hazards(filter(no_snakes.contains, hazards)),
    )


def _read_rules(whole: "_Part") -> SnakeRules:
    game = whole["game"]
    ruleset = game.get("ruleset", {})
    name = ruleset.get("name", "standard").text()
    settings = ruleset.get("settings", {})
    shrink_turns = 0
    if name == "royale" or game.get("map", "").text() == "royale":
        royale = settings.get("royale", {})
        shrink_turns = royale.get("shrinkEveryNTurns", _USUAL_SHRINK_TURNS).number()
    damage = settings.get("hazardDamagePerTurn", _STANDARD.hazard_damage)
    food_chance = settings.get("foodSpawnChance", _STANDARD.extra_food_percent + 1).number()
    return replace(
        _STANDARD,
        board_width=whole["board"]["width"].number(1, _LONGEST_SIDE),
        board_height=whole["board"]["height"].number(1, _LONGEST_SIDE),
        edges="wrap" if "wrapped" in name else "kill",
        always_grows="constrictor" in name,
        shrink_every_ticks=shrink_turns,
        hazard_damage=damage.number(least=-_LARGEST_NUMBER),  # below 0, a hazard heals
        food_count=settings.get("minimumFood", _STANDARD.food_count).number(),
        extra_food_percent=min(max(food_chance - 1, 0), 100),
    )


def _list_snakes(whole: "_Part") -> list["_Part"]:
    snakes = whole["board"]["snakes"].items()
    if len(snakes) > _MOST_SNAKES:
        raise ValueError(f"board.snakes has {len(snakes)} snakes, and the most is {_MOST_SNAKES}")
    return snakes


def _read_name(snake: "_Part") -> str:
    """A stranger chose it, and a brain may print it."""
    return printable(snake.get("name", "").text()) or "snake"


def _read_snake(snake: "_Part", board: Position) -> FrozenSnake:
    rules = board.rules
    body = tuple(_read_cell_on_board(cell, rules) for cell in snake["body"].items())
    if not body:
        raise ValueError(f"{snake.path}.body has no cells")
    has_moved = len(body) > 1 and not is_coiled(body)
    heading = board.heading_between(body[1], body[0]) if has_moved else Heading.UP
    if heading is None:
        raise ValueError(f"{snake.path}.body has a neck that is not beside its head")
    meals = 0 if rules.always_grows else max(len(body) - rules.snake_start_length, 0)
    return FrozenSnake(body, int(heading), meals, snake["health"].number(1, rules.max_health))


def _read_cell(cell: "_Part", rules: SnakeRules) -> Cell:
    x = cell["x"].number(least=-_LARGEST_NUMBER)
    y = cell["y"].number(least=-_LARGEST_NUMBER)
    return x, rules.board_height - 1 - y


def _read_cell_on_board(cell: "_Part", rules: SnakeRules) -> Cell:
    cell["x"].number(0, rules.board_width - 1)
    cell["y"].number(0, rules.board_height - 1)
    return _read_cell(cell, rules)


class _Part:
    """A part of a request, which knows its own path, so that an error can say where it is."""

    def __init__(self, value: object, path: str = "") -> None:
        self._value = value
        self.path = path

    def __getitem__(self, key: str) -> "_Part":
        part = self.get(key, None)
        if part._value is None:
            raise ValueError(f"{part.path} is missing")
        return part

    def get(self, key: str, usual: object) -> "_Part":
        if not isinstance(self._value, dict):
            raise self._refuse("a JSON object")
        value = self._value.get(key)
        return _Part(usual if value is None else value, f"{self.path}.{key}" if self.path else key)

    def items(self) -> list["_Part"]:
        if not isinstance(self._value, list | tuple):
            raise self._refuse("a list")
        return [_Part(item, f"{self.path}[{index}]") for index, item in enumerate(self._value)]

    def text(self) -> str:
        if not isinstance(self._value, str):
            raise self._refuse("text")
        return self._value

    def number(self, least: int = 0, most: int = _LARGEST_NUMBER) -> int:
        if type(self._value) is not int:
            raise self._refuse("a whole number")
        if not least <= self._value <= most:
            raise self._refuse(f"from {least} to {most}")
        return self._value

    def _refuse(self, wanted: str) -> ValueError:
        return ValueError(f"{self.path or 'a request'} must be {wanted}, not {quote(self._value)}")
