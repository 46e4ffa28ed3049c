"""A Battlesnake bot as a player. In its world y grows upwards."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from ..brains.directions import DIRECTIONS, Direction
from ..brains.game import unwrap
from ..games.snake.board import HEADING_NAMES
from ..games.snake.position import Position
from ..games.snake.rules import SnakeRules
from ..games.snake.snake import FrozenSnake
from ..match.player import Moment, Player, Report
from ..quoting import quote
from .http import CallError, HttpCaller

_GREETING_MS = 5000
_USUAL_LOOK = {"color": "#888888", "head": "default", "tail": "default"}


_decode_map = msgspec.json.Decoder(dict[str, Any]).decode


class _Cell(Struct, gc=False):
    x: int
    y: int


class _Snake(Struct, gc=False):
    id: str
    name: str
    health: int
    length: int
    head: _Cell
    body: list[_Cell]
    customizations: dict[str, str]
    latency: str = "0"
    shout: str = ""
    squad: str = ""


class Battlesnake(Player):
    def __init__(
        self, url: str, on_fault: Report | None = None, margin_ms: Callable[[], float] = lambda: 0
    ) -> None:
        """`margin_ms` is the part of a tick that the bot does not have."""
        super().__init__(on_fault)
        self._caller = HttpCaller(url)
        self._margin_ms = margin_ms
        self._title = f"The bot at {urlsplit(url).netloc.rpartition('@')[2]}"
        self._look = _USUAL_LOOK
        self._game_id: str | None = None
        self._latency_ms, self._shout = 0, ""

    def start(self) -> bool:
        self._caller.send("", None, _GREETING_MS)
        try:
            about = _read_map(self._caller.reply()[1])
        except CallError as error:
            self._fault(f"{self._title} {error}.")
            return False
        self._look = {key: str(about.get(key) or usual) for key, usual in _USUAL_LOOK.items()}
        return True

    def ask(self, moment: Moment) -> None:
        position, name = unwrap(moment.game)
        self._name, self._me = str(name), position.living[str(name)]
        if moment.game_id != self._game_id:
            self._game_id, self._latency_ms, self._shout = moment.game_id, 0, ""
            self._ruleset = _describe_rules(position.rules, alone=len(position.living) == 1)
            self._notify("start", moment)
        self._send("move", moment)

    def answer(self) -> Direction | None:
        try:
            status, body = self._caller.reply()
            if status != 200:
                raise CallError(f"answered /move with status {status}")
            said = _read_map(body)
            if not isinstance(move := said.get("move"), str) or move not in HEADING_NAMES:
                raise CallError(
                    f'answered with the move {quote(move)}, not "up", "down", "left" or "right"'
                )
            self._shout = str(said.get("shout") or "")[:256]
            return DIRECTIONS[HEADING_NAMES[move]]
        except CallError as error:
            self._fault(f"{self._title} {error}, so its snake goes straight on.")
            return None
        finally:
            self._latency_ms = round((time.monotonic() - self._caller.sent_at) * 1000)
            self.conduct.note_time(self._latency_ms)

    def finish(self, moment: Moment) -> None:
        if moment.game_id == self._game_id:
            self._game_id = None
            self._notify("end", moment)

    def close(self) -> None:
        self._caller.close()

    def _notify(self, call: str, moment: Moment) -> None:
        self._send(call, moment)
        with suppress(CallError):
            self._caller.reply()

    def _send(self, call: str, moment: Moment) -> None:
        position, _ = unwrap(moment.game)
        timeout_ms = max(round(position.tick_ms - self._margin_ms()), 1)
        snakes, food = position.shared(_describe_board)
        you = snakes.get(self._name) or _describe(self._name, self._me, position.rules)
        you = replace(
            you, latency=str(self._latency_ms), shout=self._shout, customizations=self._look
        )
        request = {
            "game": {
                "id": moment.game_id,
                "ruleset": self._ruleset,
                "map": "standard",
                "timeout": timeout_ms,
                "source": "custom",
            },
            "turn": moment.turn,
            "board": {
                "height": position.rules.board_height,
                "width": position.rules.board_width,
                "food": food,
                "hazards": (),
                "snakes": [you if name == self._name else snake for name, snake in snakes.items()],
            },
            "you": you,
        }
        self._caller.send(call, msgspec.json.encode(request), timeout_ms)


def _describe_board(position: Position) -> tuple[dict[str, _Snake], list[_Cell]]:
    snakes = {
        name: _describe(name, snake, position.rules) for name, snake in position.living.items()
    }
    return snakes, [_Cell(x, position.rules.board_height - 1 - y) for x, y in position.foods]


def _describe(name: str, snake: FrozenSnake, rules: SnakeRules) -> _Snake:
    top = rules.board_height - 1
    body = [_Cell(x, top - y) for x, y in snake.body]
    body *= 2 if len(body) == 1 else 1  # these bots take a neck for granted
    return _Snake(name, name, min(snake.health or 100, 100), len(body), body[0], body, _USUAL_LOOK)


def _describe_rules(rules: SnakeRules, alone: bool) -> Raw:
    squad = "allowBodyCollisions", "sharedElimination", "sharedHealth", "sharedLength"
    settings = {
        # Their figure is one point more than the chance that it gives.
        "foodSpawnChance": rules.extra_food_percent and rules.extra_food_percent + 1,
        "minimumFood": rules.food_count,
        "hazardDamagePerTurn": 14,
        "hazardMap": "",
        "hazardMapAuthor": "",
        "royale": {"shrinkEveryNTurns": 25},
        "squad": dict.fromkeys(squad, False),
    }
    name = (
        "wrapped"
        if rules.edges == "wrap"
        else "solo"
        if alone and rules.last_snake_wins
        else "standard"
    )
    return Raw(msgspec.json.encode({"name": name, "version": "snakehall", "settings": settings}))


def _read_map(body: bytes) -> dict[str, Any]:
    try:
        return _decode_map(body)
    except (ValueError, RecursionError):
        raise CallError(
            f"answered {quote(body.decode(errors='replace'))}, which is not a JSON object"
        ) from None
