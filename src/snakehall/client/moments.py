"""A snake room's messages, as the games that one player is in."""

import secrets
from collections.abc import Iterator

from ..brains.game import Game
from ..games.snake.causes import Cause
from ..games.snake.rules import SnakeRules
from ..match.player import Moment
from ..protocols.wire import Outbound
from ..replays.snapshot import position_of
from ..replays.state import Death, State
from ..rooms.notices import Joined
from ..rooms.snake.messages import GameOver, GameStart


class Moments:
    def __init__(self, rules: SnakeRules, playing: bool) -> None:
        self.name: str | None = None
        self._rules, self._playing = rules, playing
        self._deaths: dict[str, Cause] = {}
        self._id: str | None = None  # of the game that we are in
        self._next_id: str | None = None
        self._began = 0
        self._ends = False

    def hear(self, message: Outbound) -> Iterator[Moment]:
        match message:
            case Joined(name=name):
                self.name = name
            case Death():
                self._deaths[message.name] = message.cause
            case GameStart(id):
                self._next_id = id
            case GameOver():
                self._ends = True
            case State():
                yield from self._look(
                    Game(position_of(message, self._rules, self._deaths), self.name)
                )
                self._deaths, self._ends, self._next_id = {}, False, None

    def _look(self, game: Game) -> Iterator[Moment]:
        if not self._playing:
            yield Moment(game, "", 0)
            return
        if self._id and (self._ends or self._next_id or not game.alive):
            yield Moment(game, self._id, game.tick - self._began, over=True)
            self._id = None
        between_games = self._rules.last_snake_wins and not self._next_id and self._began
        if game.alive and not self._id and not between_games:
            self._id, self._began = self._next_id or f"life-{secrets.token_hex(6)}", game.tick
        if self._id:
            yield Moment(game, self._id, game.tick - self._began)
