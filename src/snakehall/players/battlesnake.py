"""A Battlesnake bot as a player. It is called as Battlesnake's own engine would call it."""

import json
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any
from urllib.parse import urlsplit

from ..brains.battlesnake import USUAL_LOOK, write_game, write_request, write_snake
from ..brains.directions import DIRECTIONS, Direction
from ..brains.game import unwrap
from ..match.player import Moment, Player, Report
from ..wording.quoting import quote
from .http import CallError, Exchange, HttpCaller

_GREETING_MS = 5000
_LONGEST_SHOUT = 256


class Battlesnake(Player):
    def __init__(
        self, url: str, timeout_ms: Callable[[int], float], on_fault: Report | None = None
    ) -> None:
        """`timeout_ms` gives the bot's time for a call, from the game's own time for a move."""
        super().__init__(on_fault)
        self._caller = HttpCaller(url)
        self._timeout_ms = timeout_ms
        self._title = f"The bot at {urlsplit(url).netloc.rpartition('@')[2]}"
        self._look = USUAL_LOOK
        self._game_id: str | None = None
        self._latency_ms = 0
        self._shout = ""

    def start(self) -> bool:
        try:
            about = _read_object(self._caller.get(_GREETING_MS).result())
        except CallError as error:
            self._fault(f"{self._title} {error}.")
            return False
        self._look = {key: str(about.get(key) or usual) for key, usual in USUAL_LOOK.items()}
        return True

    def ask(self, moment: Moment) -> None:
        position, name = unwrap(moment.game)
        assert name is not None
        self._name = name
        self._as_it_last_lived = position.living[name]
        if moment.game_id != self._game_id:
            self._game_id = moment.game_id
            self._latency_ms = 0
            self._shout = ""
            self._began_alone = len(position.living) == 1
            self._post("start", moment).result()
        self._move_call = self._post("move", moment)

    def answer(self) -> Direction | None:
        exchange = self._move_call.result()
        self._latency_ms = round(exchange.took_ms)
        self.conduct.note_time(exchange.took_ms)
        try:
            move = self._read_move(exchange)
        except CallError as error:
            self._fault(f"{self._title} {error}, so its snake goes straight on.")
            return None
        self.conduct.note_answer(move)
        return move

    def finish(self, moment: Moment) -> None:
        if moment.game_id == self._game_id:
            self._game_id = None
            self._post("end", moment).result()

    def close(self) -> None:
        self._caller.close()

    def _read_move(self, exchange: Exchange) -> Direction:
        if not exchange.failure and exchange.status != 200:
            raise CallError(f"answered /move with status {exchange.status}")
        reply = _read_object(exchange)
        move = reply.get("move")
        if move not in DIRECTIONS:
            raise CallError(
                f'answered with the move {quote(move)}, not "up", "down", "left" or "right"'
            )
        self._shout = str(reply.get("shout") or "")[:_LONGEST_SHOUT]
        return Direction(move)

    def _post(self, call: str, moment: Moment) -> Future[Exchange]:
        position, _ = unwrap(moment.game)
        timeout_ms = max(round(self._timeout_ms(position.tick_ms)), 1)
        snake = position.living.get(self._name, self._as_it_last_lived)
        you = write_snake(self._name, snake, position.rules)
        you["latency"] = str(self._latency_ms)
        you["shout"] = self._shout
        you["customizations"] = self._look
        game = write_game(moment.game_id, position.rules, timeout_ms, self._began_alone)
        request = write_request(position, game, moment.turn, you)
        return self._caller.post(call, json.dumps(request).encode(), timeout_ms)


def _read_object(exchange: Exchange) -> dict[str, Any]:
    """Decode a reply as Go does, which ignores the case of keys and forgives broken text."""
    if exchange.failure:
        raise exchange.failure
    text = exchange.body.decode(errors="replace")
    try:
        reply = json.loads(text)
    except (ValueError, RecursionError):
        reply = None
    if not isinstance(reply, dict):
        raise CallError(f"answered {quote(text)}, which is not a JSON object")
    return {key.lower(): value for key, value in reply.items()}
