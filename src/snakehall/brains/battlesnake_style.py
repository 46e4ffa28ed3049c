"""A brain that was written for Battlesnake: its `move` takes a request, and returns a dict.

Nothing marks such a file, so it is known by what it does. Either its `info()` answers as
Battlesnake asks, or its `move` does not work with a Game and does with a request. A brain that
has once answered for a Game is never taken for one.
"""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from .battlesnake import Json, write_game, write_request, write_snake
from .game import Game, NoDictError, unwrap

# These are how a bot listens for Battlesnake's engine.
WEB_SERVERS = {
    *("flask", "bottle", "cherrypy", "fastapi", "uvicorn", "starlette", "quart", "sanic"),
    *("aiohttp", "django", "falcon", "tornado", "waitress", "gunicorn", "werkzeug"),
}
NEEDS_A_WEB_SERVER = (
    "It needs a web server such as Flask, which cannot run here. Put the bot's own thinking in a "
    "function move(game_state), and import the server only under "
    '`if __name__ == "__main__":`. Or run the bot as it is, and play it by its URL, as in: '
    "snakehall mark http://localhost:8000"
)


def says_it_is_one(names: Mapping[str, Any]) -> bool:
    """Tell whether a module has Battlesnake's other three calls, with an `info` of its kind."""
    if all(callable(names.get(call)) for call in ("info", "start", "end")):
        with suppress(Exception):
            return "apiversion" in names["info"]()
    return False


def may_have_wanted_a_request(error: BaseException | None, names: Mapping[str, Any]) -> bool:
    """Tell whether `move` may have failed because it was given a Game, or no `start` before it."""
    is_about_the_game = isinstance(error, TypeError) and (
        "Game" in str(error) or "keys" in str(error)
    )
    return _took_it_for_a_dict(error) or is_about_the_game or callable(names.get("start"))


def is_one_after_all(with_game: BaseException | None, with_request: BaseException | None) -> bool:
    """Tell which style a brain has, from its errors, if it has failed with both arguments."""
    match with_request:
        case AttributeError(obj={"you": _, "board": _}):
            return False
    return _took_it_for_a_dict(with_game)


def _took_it_for_a_dict(error: BaseException | None) -> bool:
    if isinstance(error, AttributeError):
        return isinstance(error.obj, Game) and hasattr(dict, error.name or "")
    return isinstance(error, NoDictError)


class Requests:
    """Writes the calls that Battlesnake's engine would make, one game after another."""

    def __init__(self) -> None:
        self._games = 0
        self._began_alone = False
        self._latest: tuple[int, str] | None = None  # its turn, and its request as JSON

    def calls_for(self, game: Game, turn: int) -> list[tuple[str, Json]]:
        """Return the calls that lead to a move, each with a request of its own to change."""
        position, name = unwrap(game)
        assert name is not None
        calls = []
        is_new_game = self._latest is None or turn <= self._latest[0]
        if is_new_game:
            if self._latest:
                calls.append(("end", self._latest[1]))
            self._games += 1
            self._began_alone = len(position.living) == 1

        about = write_game(f"game-{self._games}", position.rules, game.tick_ms, self._began_alone)
        you = write_snake(name, position.living[name], position.rules)
        request = json.dumps(write_request(position, about, turn, you))
        self._latest = turn, request
        if is_new_game:
            calls.append(("start", request))
        calls.append(("move", request))
        return [(call, json.loads(text)) for call, text in calls]
