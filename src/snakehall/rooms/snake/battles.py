"""Where the last snake wins, a room plays one game after another."""

from collections.abc import Iterator

from ...games.snake.causes import Cause
from ...games.snake.engine import Outcome, SnakeGame
from ...games.snake.ranking import is_decided, rank_by_survival, winner_of
from ...messages import Message
from ...replays.state import State
from ..commands import Join
from ..seats import Seat
from .lives import Lives
from .messages import GameOver, GameStart, SnakeOptions


class BattleLives(Lives):
    """Whoever is seated when a game starts is in it. Everyone else waits for the next.

    Half of the pause between games shows the end of one, and half the start of the next.
    """

    def __init__(self, game: SnakeGame) -> None:
        super().__init__(game)
        self._starters = self._age = 0
        self._game_id = ""
        self._starting: list[int] = []
        self._ranked: dict[int, int] = {}

    def notices(self, room: str, state: State) -> Iterator[tuple[int, Message]]:
        yield from ((id, GameOver(self._game_id, rank)) for id, rank in self._ranked.items())
        if self._starting:
            self._game_id = f"{room}-{state.tick}"
            start = GameStart(
                self._game_id, tuple(s.name for s in state.snakes), state.status.tick_ms
            )
            yield from ((id, start) for id in self._starting)
        self._starting, self._ranked = [], {}

    def enter(self, seat: Seat, join: Join, resumes: bool) -> Cause | None:
        if seat.id not in self._options:
            if not self._options or self._starters == 1:  # nobody waits for a snake that is alone
                self._end_game()
            self._game.enrol(seat.id, None)
            self._options[seat.id] = SnakeOptions()
            if not resumes:
                self.causes.pop(seat.id, None)
        return None

    def withdraw(self, seat: Seat) -> None:
        self._game.remove(seat.id)
        self._ranked.pop(seat.id, None)
        del self._options[seat.id]

    def step(self, tick_ms: int) -> Outcome:
        game = self._game
        if game.restart_ms is not None:
            game.restart_ms -= tick_ms
            return self.restart() if game.restart_ms <= 0 else Outcome({}, [], [])
        if not self._starters:
            return Outcome({}, [], [])
        self._age += 1
        deaths, fed, _ = game.step(tick_ms)
        self.causes |= deaths
        if deaths:
            ranks = rank_by_survival(game, dict.fromkeys(deaths, self._age))
            self._ranked |= {id: ranks[id] for id in deaths}
        return Outcome(
            deaths, fed, self._end_game() if is_decided(game, self._starters, self._age) else []
        )

    def restart(self) -> Outcome:
        self._end_game()
        self.causes.clear()
        left_out = self._game.restart()
        self._starting = list(self._game.snakes)
        self._starters, self._age = len(self._starting), 0
        self.hold_ms = self._game.rules.restart_pause_ms // 2
        return Outcome(left_out, [], [])

    def _end_game(self) -> list[int]:
        """Returns its winner, if it has one."""
        ranks = rank_by_survival(self._game, {}) if self._starters else {}
        self._ranked |= ranks
        winner = winner_of(ranks, self._starters)
        self._starters = 0
        self._game.restart_ms = self._game.rules.restart_pause_ms // 2
        return [] if winner is None else [winner]
