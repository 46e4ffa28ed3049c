"""Which seats have a snake on the board, and what becomes of it when they go or die."""

from collections.abc import Iterable
from typing import NamedTuple

from ...games.snake.causes import Cause
from ...games.snake.engine import Outcome, SnakeGame
from ...games.snake.snake import FrozenSnake
from ...messages import Message
from ...names import name_key
from ...replays.state import State
from ..commands import Join
from ..notices import RefusedError
from ..seats import Seat
from .messages import SnakeOptions, Turn

RESPAWN_DELAY_MS = 1000
_USUAL = SnakeOptions()


class _Absence(NamedTuple):
    """How someone left a round."""

    snake: FrozenSnake | None
    cause: Cause | None
    died_at: int


class Lives:
    """Players are known by their seats' ids. Time is counted in ticks played."""

    def __init__(self, game: SnakeGame) -> None:
        self.wait_ticks = 0  # between a death and a new snake; there is a wait only in a round
        self.causes: dict[int, Cause] = {}  # of those without a living snake, here or away
        self.hold_ms = 0  # for this long, nothing moves and nothing is shown
        self._game = game
        self._options: dict[int, SnakeOptions] = {}
        self._away: dict[int, FrozenSnake] = {}  # where each was when its connection ended
        self._absences: dict[str, _Absence] = {}  # by name, since a seat can be given up
        self._died_at: dict[int, int] = {}  # of those without a living snake
        self._asking: set[int] = set()  # those of them who get one when their wait is over
        self._ticks = 0

    def enter(self, seat: Seat, join: Join, resumes: bool) -> Cause | None:
        """One who resumes with `keep` is dead if they were, so that they can be told why.

        Returns a cause if coming back has cost them their snake.
        """
        id, lost = seat.id, None
        options = join.options if isinstance(join.options, SnakeOptions) else _USUAL
        # Clients that assume a heading get a new snake, unless they are only carrying on.
        keeps_snake = resumes and (options.heading is None or join.repeated)
        absence = self._absences.pop(name_key(seat.name), None)
        if id in self._options:
            pass  # another connection had the seat, and its snake plays on
        elif absence and self.wait_ticks:
            lost = self._return_to_round(id, options, absence)
            if id in self._died_at and (lost or not join.keep):
                self._asking.add(id)
        elif resumes and join.keep and id in self.causes:
            self._game.enrol(id, options.heading)
            self._died_at[id] = self._ticks - self.wait_ticks
        elif self._game.add(id, options.heading, self._away.get(id) if keeps_snake else None):
            self.causes.pop(id, None)
        else:
            raise RefusedError(
                "at_capacity", "The board has no room for another snake. Join again in a moment."
            )
        self._options[id] = options
        self._away.pop(id, None)
        return lost

    def withdraw(self, seat: Seat) -> None:
        id = seat.id
        if saved := self._game.save_snake(id):
            self._away[id] = saved
        died_at = self._died_at.pop(id, self._ticks)
        if self.wait_ticks:
            self._absences[name_key(seat.name)] = _Absence(saved, self.causes.get(id), died_at)
        self._game.remove(id)
        self._asking.discard(id)
        del self._options[id]

    def forget(self, key: str) -> None:
        """This name comes back to the round as anyone would outside one."""
        self._absences.pop(key, None)

    def ticks_to_wait(self, id: int) -> int:
        return (
            max(self._died_at[id] + self.wait_ticks - self._ticks, 0) if id in self._died_at else 0
        )

    def turn(self, id: int, turn: Turn, tick_ms: int) -> None:
        if snake := self._game.snakes.get(id):
            snake.steer(turn.direction, turn.queued, self._game.rules.can_reverse)
        elif self._options[id].respawn == "on-turn" and self._has_rested(id, tick_ms):
            self._asking.add(id)
            self._spawn_if_due(id)

    def respawn(self, id: int) -> None:
        if self.ticks_to_wait(id):
            self._asking.add(id)
        elif id in self._died_at and not self._spawn_if_due(id):
            raise RefusedError("no_room", "The board has no room now. Try again soon.")

    def step(self, tick_ms: int) -> Outcome:
        self._ticks += 1
        was_restarting = self._game.restart_ms is not None
        outcome = self._game.step(tick_ms)
        if was_restarting and self._game.restart_ms is None:
            self._forget_old_snakes()
        self._note_deaths(outcome.deaths)
        for id in list(self._died_at):
            automatic = self._options[id].respawn == "automatic" and self._has_rested(id, tick_ms)
            if automatic or id in self._asking:
                self._spawn_if_due(id)
        return outcome

    def restart(self) -> Outcome:
        left_out = self._game.restart()
        self._forget_old_snakes()
        self._note_deaths(left_out)
        return Outcome(left_out, [], [])

    def notices(self, room: str, state: State) -> Iterable[tuple[int, Message]]:
        """What to tell whom, before they are shown this state."""
        return ()

    def save(self, ids: Iterable[int]) -> dict[int, FrozenSnake]:
        snakes = {id: self._away.get(id) or self._game.save_snake(id) for id in ids}
        return {id: snake for id, snake in snakes.items() if snake}

    def restore(self, snakes: dict[int, FrozenSnake], causes: dict[int, Cause]) -> None:
        self._away, self.causes = snakes, causes

    def _return_to_round(self, id: int, options: SnakeOptions, absence: _Absence) -> Cause | None:
        self._game.enrol(id, options.heading)
        self.causes.pop(id, None)
        if absence.snake is None:
            self._died_at[id], self.causes[id] = absence.died_at, absence.cause or "no-room"
        elif not self._game.put_back(id, absence.snake):
            self._note_deaths({id: "no-room"})
            return "no-room"
        return None

    def _note_deaths(self, deaths: dict[int, Cause]) -> None:
        self.causes |= deaths
        self._died_at |= dict.fromkeys(deaths, self._ticks)

    def _has_rested(self, id: int, tick_ms: int) -> bool:
        return (self._ticks - self._died_at[id]) * tick_ms >= RESPAWN_DELAY_MS

    def _spawn_if_due(self, id: int) -> bool:
        if spawned := not self.ticks_to_wait(id) and self._game.spawn(id):
            del self._died_at[id], self.causes[id]
            self._asking.discard(id)
        return spawned

    def _forget_old_snakes(self) -> None:
        """Everyone has just been reborn, so nobody may come back with the length they had."""
        for memory in self._died_at, self._asking, self._away, self._absences, self.causes:
            memory.clear()
