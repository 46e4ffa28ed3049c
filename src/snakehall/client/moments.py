"""A snake room's messages, as the games that one player is in.

Where the last snake wins, the room says when a game starts and ends. Anywhere else, each life of
the player's snake is a game. Notices and deaths come before the state that they belong to, so
they are kept until it arrives.
"""

import secrets
from collections.abc import Iterator

from ..brains.game import Game
from ..games.snake.causes import Cause
from ..games.snake.rules import SnakeRules
from ..match.player import Moment
from ..protocols.wire import Outbound
from ..replays.snapshot import position_of
from ..replays.state import Death, State
from ..rooms.contest.rules import ContestRules
from ..rooms.notices import Joined
from ..rooms.snake.messages import GameOver, GameStart


class Moments:
    def __init__(self, rules: SnakeRules, playing: bool) -> None:
        self.name: str | None = None
        self.first_tick = 0  # what the server calls the tick that is 0 in the latest game
        self._seat_id: int | None = None
        self._rules = rules
        self._playing = playing
        self._game_id: str | None = None  # of the game that the player is in
        self._began_at: int | None = None  # the server's tick when its latest game or life began
        # These have been announced since the last state.
        self._deaths: dict[str, Cause] = {}
        self._next_game_id: str | None = None
        self._game_is_over = False

    def hear(self, message: Outbound) -> Iterator[Moment]:
        """Yield the moments that a message brings. A state may end one game and start another."""
        match message:
            case Joined(id, name):
                self._seat_id = id
                self.name = name
            case Death():
                self._deaths[message.name] = message.cause
            case GameStart(id, first_tick=first_tick):
                self._next_game_id = id
                self.first_tick = first_tick
            case GameOver():
                self._game_is_over = True
            case State():
                if isinstance(self._rules, ContestRules):
                    self._find_own_snake(message)
                position = position_of(message, self._rules, self._deaths, self.first_tick)
                yield from self._moments_of(Game(position, self.name))
                self._deaths = {}
                self._next_game_id = None
                self._game_is_over = False

    def _find_own_snake(self, state: State) -> None:
        """Go by the seat's id, since a game keeps the name that a renamed entrant began it with."""
        for snake in state.snakes:
            if snake.id == self._seat_id:
                self.name = snake.name

    def _moments_of(self, game: Game) -> Iterator[Moment]:
        if not self._playing:
            yield Moment(game, game_id="", turn=0)
            return
        if self._game_id and self._has_ended(game):
            yield Moment(game, self._game_id, self._turn_of(game), over=True)
            self._game_id = None
        if not self._game_id and game.alive and not self._awaits_next_game():
            self._begin(game)
        if self._game_id:
            yield Moment(game, self._game_id, self._turn_of(game))

    def _turn_of(self, game: Game) -> int:
        return game.tick + self.first_tick - (self._began_at or 0)

    def _has_ended(self, game: Game) -> bool:
        return self._game_is_over or bool(self._next_game_id) or not game.alive

    def _awaits_next_game(self) -> bool:
        """Tell whether a living snake is only left over from a game that has ended."""
        has_played = self._began_at is not None
        return self._rules.last_snake_wins and has_played and not self._next_game_id

    def _begin(self, game: Game) -> None:
        if self._next_game_id:
            self._game_id = self._next_game_id
            self._began_at = self.first_tick
        else:
            self._game_id = f"life-{secrets.token_hex(6)}"
            self._began_at = game.tick
