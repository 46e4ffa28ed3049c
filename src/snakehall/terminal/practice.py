"""A game with no server: you or your brain, alone or against others."""

import secrets
from collections.abc import Iterator, Mapping, Sequence

from ..brains.directions import Direction, heading_of
from ..brains.game import Game, unwrap
from ..games.snake.board import Heading
from ..games.snake.causes import tell_death
from ..games.snake.position import Position
from ..games.snake.rules import SnakeRules
from ..match.match import HeadlessGame
from ..match.player import Moment, Player
from ..match.verdicts import explain_move, tell_place
from ..mistakes import MistakeError
from ..replays.recorder import Recording
from ..replays.state import Event
from ..rooms.reading import read_room

YOU = "you"


def practice_rules(preset: str, width: int | None, height: int | None) -> SnakeRules:
    sides = {"board_width": width, "board_height": height}
    table = {"rules": preset, **{key: side for key, side in sides.items() if side is not None}}
    rules = read_room("solo", table, "The game", max_side=1024).rules
    if not isinstance(rules, SnakeRules):
        raise MistakeError(f"solo plays snake, not {rules.game}.")
    return rules


class Practice:
    """The same seed and moves give the same game. A player of None is the keyboard."""

    def __init__(
        self, rules: SnakeRules, players: Mapping[str, Player | None], seed: int, move_ms: int
    ) -> None:
        self.rules, self._players, self._seed, self._move_ms = rules, players, seed, move_ms
        self.start()

    def start(self) -> None:
        self._game = HeadlessGame(self.rules, list(self._players), self._seed)
        if self._game.deaths:
            raise MistakeError(f"This board has no room for {len(self._players)} snakes.")
        self._id = f"practice-{secrets.token_hex(6)}"
        self._last_move: tuple[Position, str, Direction | None] | None = None
        self.state = Recording(self._game).state

    @property
    def score(self) -> int:
        return self._game.food[0]

    @property
    def alive(self) -> bool:
        return 0 in self._game.engine.snakes

    @property
    def over(self) -> bool:
        return self._game.is_over_for(0)

    def outcome(self) -> str:
        game = self._game
        deaths = [f"{tell_death(None, cause)}." for _, id, cause in game.deaths if not id]
        move = explain_move(*self._last_move) if deaths and self._last_move else ""
        words = f"Tick {game.tick}:", *deaths, move, tell_place(game, 0)
        return " ".join(filter(None, words))

    def press(self, key: Heading) -> None:
        if self.alive:
            self._game.engine.snakes[0].queue_turn(key)

    def think(self) -> None:
        asked = [
            (id, player, moment) for id, player, moment in self._moments() if moment.game.alive
        ]
        for id, player, moment in asked:
            player.ask(moment)
            if way := player.answer():
                self._game.turn(id, heading_of(way))
            if not id:
                self._last_move = unwrap(moment.game)[0], YOU, way

    def step(self) -> Sequence[Event]:
        self._game.step()
        shown = Recording(self._game)
        self.state = shown.state
        for _, player, moment in self._moments() if self.over else ():
            player.finish(moment)
        return shown.events

    def _moments(self) -> Iterator[tuple[int, Player, Moment]]:
        position = self._game.position(self._move_ms)
        for id, (name, player) in enumerate(self._players.items()):
            if player:
                yield id, player, Moment(Game(position, name), self._id, position.tick, self.over)
