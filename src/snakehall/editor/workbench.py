"""A brain in a Web Worker. The page calls `Workbench`'s methods, with JSON each way."""

import dataclasses
import json
import linecache
import random
import time
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

from ..brains.directions import heading_of
from ..brains.game import Game
from ..brains.house_bots import HOUSE_BOTS
from ..brains.loading import BrainError, LoadedBrain, Tail
from ..games.snake.position import Position
from ..games.snake.rules import PRESETS, SnakeRules
from ..games.snake.snake import FrozenSnake
from ..match.match import HeadlessGame
from ..match.verdicts import explain_move, tell_place

FILE = "brain.py"
YOU = "you"
MAX_TICKS = 1000
KEPT_OUTPUT = 2000  # characters, for each call
_BATCH_S = 0.1


class Workbench:
    """`on_thinking` is told when the brain's own code starts and stops, so that it can be timed."""

    def __init__(self, on_thinking: Callable[[bool], None]) -> None:
        self._on_thinking = on_thinking
        self._brain: LoadedBrain | None = None
        self._problem: dict[str, object] | None = None

    def call(self, method: str, arguments: str) -> str:
        printed, self._problem = Tail(KEPT_OUTPUT), None
        with redirect_stdout(printed), redirect_stderr(printed):
            result = getattr(self, method)(*json.loads(arguments))
        return json.dumps({"result": result, "printed": printed.text, "problem": self._problem})

    def load(self, source: str) -> bool:
        """If it will not load, the one before plays on."""
        linecache.cache[FILE] = len(source), None, source.splitlines(keepends=True), FILE
        brain = self._try(LoadedBrain, FILE, source.encode(errors="replace"))
        self._brain = brain or self._brain
        return brain is not None

    def start(self, source: str, preset: str, against: list[str], seed: int) -> object:
        """The same game as `snakehall solo` plays with these options."""
        random.seed(seed)
        if not self.load(source):
            return None
        rivals = (
            kind if kind not in against[:n] else f"{kind}-{against[:n].count(kind) + 1}"
            for n, kind in enumerate(against)
        )
        self._rivals = [
            HOUSE_BOTS[kind](random.Random(seed + n)) for n, kind in enumerate(against, 1)
        ]
        self._game = HeadlessGame(PRESETS[preset], [YOU, *rivals], seed % 2**31, MAX_TICKS)
        return self._frame()

    def step(self) -> object:
        self._play_tick()
        return self._frame()

    def hurry(self) -> object:
        """Plays on for a moment, or until the game is over."""
        until = time.monotonic() + _BATCH_S
        while not self._game.is_over_for(0) and time.monotonic() < until:
            self._play_tick()
        return self._frame()

    def answer(
        self, rules: dict[str, Any], state: dict[str, Any], deaths: dict[str, Any], name: str
    ) -> object:
        """To a state from the server."""
        living = {
            s["name"]: FrozenSnake(
                tuple(map(tuple, s["body"])), s["dir"], s["score"], s.get("health", 0)
            )
            for s in state["snakes"]
            if s["alive"]
        }
        known = SnakeRules(**{key.name: rules[key.name] for key in dataclasses.fields(SnakeRules)})
        foods, status = tuple(map(tuple, state["foods"])), state["status"]
        clock = status["round"] or {}
        seconds_left = clock["seconds_left"] if clock.get("phase") == "playing" else None
        crowns = {s["name"]: s["crowns"] for s in state["snakes"]}
        position = Position(
            known, living, foods, state["tick"], status["tick_ms"], seconds_left, deaths, crowns
        )
        return self._brain and self._try(self._brain, Game(position, name))

    def _play_tick(self) -> None:
        game = self._game
        position = game.position(game.rules.tick_ms)
        for id in game.engine.snakes:
            seen = Game(position, game.names[id])
            way = self._rivals[id - 1](seen) if id else self._try(self._brain, seen)
            if not id:
                self._last_move = position, YOU, way
            if way:
                game.turn(id, heading_of(way))
        game.step()

    def _try(self, function: Any, *arguments: object) -> Any:
        if self._problem and self._problem["endless"]:
            return None
        try:
            self._on_thinking(True)
            return function(*arguments)
        except BrainError as error:
            endless = isinstance(error.__cause__, KeyboardInterrupt)
            text = str(error).removesuffix("KeyboardInterrupt")
            lines = [line for file, line in error.places if file == FILE]
            self._problem = {"text": text, "line": lines[-1] if lines else None, "endless": endless}
            return None
        finally:
            self._on_thinking(False)

    def _frame(self) -> dict[str, object]:
        game, rules = self._game, self._game.rules
        position = game.position(rules.tick_ms)
        snakes = [
            {
                **dataclasses.asdict(snake),
                "health": snake.health or None,
                "crowns": 0,
                "id": id,
                "name": name,
                "dir": snake.heading,
                "alive": True,
            }
            | {"color": rules.palette[id], "bot": id > 0, "country": None}
            for id, name in enumerate(game.names)
            if (snake := position.living.get(name))
        ]
        status = {"tick_ms": rules.tick_ms, "paused": False, "restarting": False, "round": None}
        board = {"width": rules.board_width, "height": rules.board_height, "foods": position.foods}
        return {
            "state": {
                "type": "state",
                "tick": game.tick,
                "snakes": snakes,
                "status": status,
                **board,
            },
            "wraps": rules.edges == "wrap",
            "over": game.is_over_for(0),
            "cause": position.deaths.get(YOU),
            "rank": game.ranks()[0],
            "won": game.winner == 0,
            "food": game.food[0],
            "place": tell_place(game, 0),
            "last_move": explain_move(*self._last_move) if YOU in position.deaths else "",
        }
