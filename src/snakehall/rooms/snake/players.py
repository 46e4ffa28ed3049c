"""Which seats have a snake on the board, and what becomes of it when they go or die."""

from collections.abc import Iterable

from ...games.snake.causes import Cause
from ...games.snake.engine import Outcome, SavedSnake, SnakeGame
from ..commands import Join
from ..notices import RefusedError
from .messages import SnakeOptions, Turn

RESPAWN_DELAY_MS = 1000
_USUAL = SnakeOptions()


class Players:
    """Players are known by their seats' ids."""

    def __init__(self, game: SnakeGame) -> None:
        self._game = game
        self._options: dict[int, SnakeOptions] = {}
        self._away: dict[int, SavedSnake] = {}  # where each was when its connection ended
        self.causes: dict[int, Cause] = {}  # of those without a living snake, here or away
        self._died_at: dict[int, int] = {}  # of those without a living snake
        self._played_ms = 0

    def enter(self, id: int, join: Join, resumes: bool) -> None:
        """One who resumes with `keep` is dead if they were, so that they can be told why."""
        options = join.options if isinstance(join.options, SnakeOptions) else _USUAL
        # Clients that assume a heading get a new snake, unless they are only carrying on.
        keeps_snake = resumes and (options.heading is None or join.repeated)
        saved = self._away.get(id) if keeps_snake else None
        if id in self._options:
            pass  # another connection had the seat, and its snake plays on
        elif resumes and join.keep and id in self.causes:
            self._game.enrol(id, options.heading)
            self._died_at[id] = self._played_ms - RESPAWN_DELAY_MS
        elif self._game.add(id, options.heading, saved):
            self.causes.pop(id, None)
        else:
            raise RefusedError(
                "at_capacity", "The board has no room for another snake. Join again in a moment."
            )
        self._options[id] = options
        self._away.pop(id, None)

    def withdraw(self, id: int) -> None:
        if saved := self._game.save_snake(id):
            self._away[id] = saved
        self._game.remove(id)
        self._died_at.pop(id, None)
        del self._options[id]

    def turn(self, id: int, turn: Turn) -> None:
        if snake := self._game.snakes.get(id):
            (snake.queue_turn if turn.queued else snake.turn)(turn.direction)
        elif self._options[id].respawn == "on-turn":
            self._respawn_if_due(id)

    def respawn(self, id: int) -> None:
        if id in self._died_at and not self._spawn(id):
            raise RefusedError("no_room", "The board has no room now. Try again soon.")

    def step(self, elapsed_ms: int) -> Outcome:
        self._played_ms += elapsed_ms
        was_restarting = self._game.restart_ms is not None
        outcome = self._game.step(elapsed_ms)
        if was_restarting and self._game.restart_ms is None:
            self._forget_old_snakes()
        self._note_deaths(outcome.deaths)
        for id in [id for id in self._died_at if self._options[id].respawn == "automatic"]:
            self._respawn_if_due(id)
        return outcome

    def restart(self) -> Outcome:
        left_out = self._game.restart()
        self._forget_old_snakes()
        self._note_deaths(left_out)
        return Outcome(left_out, [], [])

    def save(self, ids: Iterable[int]) -> dict[int, SavedSnake]:
        snakes = {id: self._away.get(id) or self._game.save_snake(id) for id in ids}
        return {id: snake for id, snake in snakes.items() if snake}

    def restore(self, snakes: dict[int, SavedSnake], causes: dict[int, Cause]) -> None:
        self._away, self.causes = snakes, causes

    def _note_deaths(self, deaths: dict[int, Cause]) -> None:
        self.causes |= deaths
        self._died_at |= dict.fromkeys(deaths, self._played_ms)

    def _respawn_if_due(self, id: int) -> None:
        if self._played_ms - self._died_at[id] >= RESPAWN_DELAY_MS:
            self._spawn(id)

    def _spawn(self, id: int) -> bool:
        if spawned := self._game.spawn(id):
            del self._died_at[id], self.causes[id]
        return spawned

    def _forget_old_snakes(self) -> None:
        """Everyone has just been reborn, so nobody may come back with the length they had."""
        self._died_at.clear()
        self._away.clear()
        self.causes.clear()
