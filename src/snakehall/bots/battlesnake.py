"""A Battlesnake bot as a player. In its world y grows upwards."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import msgspec

from ..brains.directions import Direction
from ..brains.game import unwrap
from ..brains.position import EngineSnake
from ..client.moments import Moment
from ..games.snake.board import HEADING_NAMES
from ..games.snake.rules import SnakeRules
from ..mistakes import MistakeError
from ..quoting import quote
from .http import CallError, HttpCaller
from .player import Player, Report

_GREETING_MS = 5000
_USUAL_LOOK = {"color": "#888888", "head": "default", "tail": "default"}


class Battlesnake(Player):
    def __init__(
        self, url: str, report: Report, margin_ms: Callable[[], float] = lambda: 0
    ) -> None:
        """`margin_ms` is the part of a tick that the bot does not have."""
        self.slowest_ms = 0
        self._caller, self._report, self._margin_ms = HttpCaller(url), report, margin_ms
        self._title = f"The bot at {urlsplit(url).netloc.rpartition('@')[2]}"
        self._look = _USUAL_LOOK
        self._game_id: str | None = None
        self._latency_ms, self._shout = 0, ""

    def greet(self) -> None:
        """Raises MistakeError if no Battlesnake is there."""
        self._caller.send("", None, _GREETING_MS)
        try:
            about = _read_map(self._caller.reply()[1])
        except CallError as error:
            raise MistakeError(f"{self._title} {error}.") from None
        self._look = {key: str(about.get(key) or usual) for key, usual in _USUAL_LOOK.items()}

    def ask(self, moment: Moment) -> None:
        position, name = unwrap(moment.game)
        self._name, self._me = str(name), position.living[str(name)]
        if moment.game_id != self._game_id:
            self._game_id, self._latency_ms, self._shout = moment.game_id, 0, ""
            self._solo = len(position.living) == 1 and position.rules.last_snake_wins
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
            return Direction(move)
        except CallError as error:
            return self._report(f"{self._title} {error}, so its snake goes straight on.")
        finally:
            self._latency_ms = round((time.monotonic() - self._caller.sent_at) * 1000)
            self.slowest_ms = max(self.slowest_ms, self._latency_ms)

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
        rules, top = position.rules, position.rules.board_height - 1
        timeout_ms = max(round(position.tick_ms - self._margin_ms()), 1)
        snakes = {name: self._describe(name, snake, top) for name, snake in position.living.items()}
        ruleset = "wrapped" if rules.edges == "wrap" else "solo" if self._solo else "standard"
        request = {
            "game": {
                "id": moment.game_id,
                "ruleset": {"name": ruleset, "version": "snakehall", "settings": _settings(rules)},
                "map": "standard",
                "timeout": timeout_ms,
                "source": "custom",
            },
            "turn": moment.turn,
            "board": {
                "height": rules.board_height,
                "width": rules.board_width,
                "food": [{"x": x, "y": top - y} for x, y in position.foods],
                "hazards": [],
                "snakes": list(snakes.values()),
            },
            "you": snakes.get(self._name) or self._describe(self._name, self._me, top),
        }
        self._caller.send(call, msgspec.json.encode(request), timeout_ms)

    def _describe(self, name: str, snake: EngineSnake, top: int) -> dict[str, object]:
        body = [{"x": x, "y": top - y} for x, y in snake.body]
        body *= 2 if len(body) == 1 else 1  # these bots take a neck for granted
        mine = name == self._name
        return {
            "id": name,
            "name": name,
            "latency": str(self._latency_ms * mine),
            "health": min(snake.health or 100, 100),
            "length": len(body),
            "head": body[0],
            "body": body,
            "shout": self._shout * mine,
            "squad": "",
            "customizations": self._look if mine else _USUAL_LOOK,
        }


def _settings(rules: SnakeRules) -> dict[str, object]:
    squad = "allowBodyCollisions", "sharedElimination", "sharedHealth", "sharedLength"
    return {
        # Their figure is one point more than the chance that it gives.
        "foodSpawnChance": rules.extra_food_percent and rules.extra_food_percent + 1,
        "minimumFood": rules.food_count,
        "hazardDamagePerTurn": 14,
        "hazardMap": "",
        "hazardMapAuthor": "",
        "royale": {"shrinkEveryNTurns": 25},
        "squad": dict.fromkeys(squad, False),
    }


def _read_map(body: bytes) -> dict[str, Any]:
    try:
        return msgspec.json.decode(body, type=dict[str, Any])
    except (ValueError, RecursionError):
        raise CallError(
            f"answered {quote(body.decode(errors='replace'))}, which is not a JSON object"
        ) from None
