"""Which seats have a snake on the board, and what becomes of it when they go or die.

Outside a timed round, a dead player may have a new snake at once. In a round that would be a free
ride to another part of the board, so the dead must wait. For the same reason, whoever leaves a
round comes back as they left it: with the same snake, or with the rest of their wait.
"""

from collections.abc import Iterable
from typing import NamedTuple

from ...games.snake.causes import Cause
from ...games.snake.engine import Outcome, SnakeGame
from ...games.snake.snake import FrozenSnake
from ...messages import Message
from ...replays.state import State
from ..commands import Join
from ..notices import RefusedError
from ..seat import Seat
from .messages import BattleNews, SnakeOptions, Turn

RESPAWN_DELAY_MS = 1000  # for clients that have no way to ask for a new snake
_USUAL_OPTIONS = SnakeOptions()


class _Absence(NamedTuple):
    """How someone left a round."""

    snake: FrozenSnake | None
    cause: Cause | None
    died_at: int


class Lives:
    """Gives seats their snakes. A snake's id is its seat's, and time is counted in ticks played."""

    def __init__(self, game: SnakeGame) -> None:
        self.wait_ticks = 0  # between a death and a new snake; there is a wait only in a round
        self.causes: dict[int, Cause] = {}  # why each dead player died, connected or not
        self.dropouts: set[int] = set()  # those who left a battle alive, and are yet to be told
        self.hold_ms = 0  # for this long, nothing moves and nothing is shown
        self._game = game
        self._options: dict[int, SnakeOptions] = {}  # of each connected player
        self._away: dict[int, FrozenSnake] = {}  # each snake as it was when its connection ended
        self._absences: dict[str, _Absence] = {}  # by member, since a seat can be given up
        self._died_at: dict[int, int] = {}  # of each connected player who has no living snake
        self._asking: set[int] = set()  # the dead who get a snake when their wait is over
        self._ticks = 0

    def enter(self, seat: Seat, join: Join, resumes: bool) -> Cause | None:
        """Put a seat in the game. Return a cause if coming back has cost it its snake.

        A dead player who resumes a held seat with `keep` stays dead, so as to be told why. One
        who joins with `resume` gets no snake unless the old one has waited.
        """
        id = seat.id
        options = join.options if isinstance(join.options, SnakeOptions) else _USUAL_OPTIONS
        absence = self._absences.pop(seat.member, None)
        lost_to = None
        if id in self._options:
            pass  # another connection had the seat, and its snake plays on
        elif absence and self.wait_ticks:
            lost_to = self._return_to_round(id, options, absence)
            if id in self._died_at and (lost_to or not join.keep):
                self._asking.add(id)
        elif resumes and join.keep and id in self.causes:
            self._enter_without_snake(id, options)
        elif join.resume and not (resumes and id in self._away):
            self._enter_without_snake(id, options)
            self.causes.pop(id, None)  # the id may have been another player's
        else:
            # Clients that assume a heading get a new snake, unless they are only carrying on.
            keeps_snake = resumes and (options.heading is None or join.repeated)
            old_snake = self._away.get(id) if keeps_snake else None
            self._add_snake(id, options, old_snake)
        self._options[id] = options
        self._away.pop(id, None)
        return lost_to

    def withdraw(self, seat: Seat) -> None:
        """Take a seat's snake off the board, and remember it in case the player comes back."""
        id = seat.id
        snake = self._game.save_snake(id)
        if snake:
            self._away[id] = snake
        died_at = self._died_at.pop(id, self._ticks)
        if self.wait_ticks:
            self._absences[seat.member] = _Absence(snake, self.causes.get(id), died_at)
        self._game.remove(id)
        self._asking.discard(id)
        del self._options[id]

    def forget_absence(self, member: str) -> None:
        """Let a member come back to the round as anyone would outside one."""
        self._absences.pop(member, None)

    def ticks_to_wait(self, id: int) -> int:
        if id not in self._died_at:
            return 0
        wait_ends_at = self._died_at[id] + self.wait_ticks
        return max(wait_ends_at - self._ticks, 0)

    def turn(self, id: int, turn: Turn, tick_ms: int) -> None:
        """Steer a living snake. For some clients, turning while dead asks for a new one."""
        snake = self._game.snakes.get(id)
        if snake:
            snake.steer(turn.direction, turn.queued, self._game.rules.can_reverse)
        elif self._options[id].respawn == "on-turn" and self._has_rested(id, tick_ms):
            self._asking.add(id)
            self._spawn_if_due(id)

    def respawn(self, id: int) -> None:
        """Give a dead player a new snake, now or when their wait is over."""
        if id not in self._died_at:
            return
        if self.ticks_to_wait(id):
            self._asking.add(id)
        elif not self._spawn_if_due(id):
            raise RefusedError("no_room", "The board has no room now. Try again soon.")

    def step(self, tick_ms: int) -> Outcome:
        """Play one tick, and then give new snakes to the dead who are due one."""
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
        """Give everyone a new snake. Anyone for whom there is no room counts as dead."""
        left_out = self._game.restart()
        self._forget_old_snakes()
        self._note_deaths(left_out)
        return Outcome(deaths=left_out, fed=[], winners=[])

    def take_notices(self, room: str, state: State) -> Iterable[tuple[int, Message]]:
        """Return the messages that seats must get before this state, each with its seat's id."""
        return ()

    def is_untold(self, news: BattleNews) -> bool:
        """Tell whether this news is still waiting for the next state."""
        return False

    def take_news(self) -> list[BattleNews]:
        """Return what everyone must be told with the next state, besides deaths and wins."""
        return []

    def save(self, ids: Iterable[int]) -> dict[int, FrozenSnake]:
        """Return the snakes of these seats, whether they are on the board or away."""
        snakes = {}
        for id in ids:
            snake = self._away[id] if id in self._away else self._game.save_snake(id)
            if snake:
                snakes[id] = snake
        return snakes

    def restore(self, snakes: dict[int, FrozenSnake], causes: dict[int, Cause]) -> None:
        """Carry on from a checkpoint. Every snake is away until its player joins again."""
        self._away = snakes
        self.causes = causes

    def _enter_without_snake(self, id: int, options: SnakeOptions) -> None:
        self._game.enrol(id, options.heading)
        self._died_at[id] = self._ticks - self.wait_ticks  # the wait is over already

    def _add_snake(self, id: int, options: SnakeOptions, old_snake: FrozenSnake | None) -> None:
        if not self._game.add(id, options.heading, old_snake):
            raise RefusedError(
                "at_capacity", "The board has no room for another snake. Join again in a moment."
            )
        self.causes.pop(id, None)

    def _return_to_round(self, id: int, options: SnakeOptions, absence: _Absence) -> Cause | None:
        """Put a player back as they left. Return a cause if their snake's cells are taken."""
        self._game.enrol(id, options.heading)
        self.causes.pop(id, None)
        if absence.snake is None:
            self._died_at[id] = absence.died_at
            self.causes[id] = absence.cause or "no-room"
            return None
        if self._game.put_back(id, absence.snake):
            return None
        self._note_deaths({id: "no-room"})
        return "no-room"

    def _note_deaths(self, deaths: dict[int, Cause]) -> None:
        for id, cause in deaths.items():
            self.causes[id] = cause
            self._died_at[id] = self._ticks

    def _has_rested(self, id: int, tick_ms: int) -> bool:
        dead_ms = (self._ticks - self._died_at[id]) * tick_ms
        return dead_ms >= RESPAWN_DELAY_MS

    def _spawn_if_due(self, id: int) -> bool:
        """Give a dead player a snake if their wait is over. Return whether they now have one."""
        if self.ticks_to_wait(id):
            return False
        if not self._game.spawn(id):
            return False
        del self._died_at[id]
        self.causes.pop(id, None)
        self._asking.discard(id)
        return True

    def _forget_old_snakes(self) -> None:
        """Forget the time before a restart, so that nobody comes back with the length they had."""
        self._died_at.clear()
        self._asking.clear()
        self._away.clear()
        self._absences.clear()
        self.causes.clear()
