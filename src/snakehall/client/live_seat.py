"""A seat in a snake room, kept on a thread of its own so that slow code never falls behind.

That thread runs the session, and queues the moments that it hears. A new moment replaces one that
the caller has not yet taken, unless that one ends a game. So the caller always gets the newest
tick, and still learns of each ending.
"""

import asyncio
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress

from ..brains.directions import Direction, heading_of
from ..brains.game import Game
from ..games.snake.rules import SnakeRules
from ..match.player import Moment
from ..protocols.wire import Hello, Outbound
from ..replays.state import State
from ..rooms.contest.rules import ContestRules
from ..rooms.notices import Joined
from ..rooms.snake.messages import Respawn, Turn
from .moments import Moments
from .session import Session

_KEPT_ENDINGS = 10
_WAKE_EVERY_S = 0.5  # a wait without a timeout would keep Ctrl+C out on Windows


class LiveSeat:
    """Making a LiveSeat waits until the server has let it in. Without a name, it watches."""

    def __init__(
        self, session: Session, overhear: Callable[[Outbound], None] = lambda _: None
    ) -> None:
        self.session = session
        self.in_contest = False
        self._overhear = overhear
        self._moments: Moments | None = None
        self._changed = threading.Condition()
        # Each has its tick as the server counts them.
        self._unseen: deque[tuple[Moment, int]] = deque(maxlen=_KEPT_ENDINGS)
        self._unanswered: Game | None = None  # in a contest, which waits for every answer
        self._tick: int | None = None  # that a turn answers, in a contest
        self._admitted = False
        self._finished = False
        self._error: Exception | None = None
        self._loop = asyncio.new_event_loop()
        self._task = self._loop.create_task(session.run(self._receive))
        self._thread = threading.Thread(target=self._run, name="snakehall", daemon=True)
        self._thread.start()
        self._wait_for(lambda: self._admitted)

    def __iter__(self) -> Iterator[Moment]:
        """Yield the newest tick, and the end of each game."""
        while self._wait_for(lambda: bool(self._unseen)):
            with self._changed:
                moment, tick = self._unseen.popleft()
            if self.in_contest and self.session.playing and not moment.over:
                self._unanswered = moment.game
                self._tick = tick
            yield moment
            self.turn(None)  # answers a contest, if the caller has not

    def turn(self, direction: Direction | str | None) -> None:
        """Steer the snake. None goes straight on, which only a contest needs to be told."""
        if direction is None and self._unanswered:
            direction = self._unanswered.direction
        if direction is None:
            return
        turn = Turn(heading_of(direction), tick=self._tick)
        self._unanswered = None
        with suppress(RuntimeError):  # the loop has closed, and the iterator says why
            self._loop.call_soon_threadsafe(self.session.send, turn)

    def stay_silent(self) -> None:
        """Leave this tick unanswered, so that a contest can tell that the brain has failed."""
        self._unanswered = None

    def close(self) -> None:
        with suppress(RuntimeError):  # the loop has closed already
            self._loop.call_soon_threadsafe(self._task.cancel)
        self._thread.join()

    def _wait_for(self, condition: Callable[[], bool]) -> bool:
        """Wait for the condition. If the session ends, raise its error, or else return False."""
        with self._changed:
            while not condition() and not self._finished:
                self._changed.wait(_WAKE_EVERY_S)
            if self._error:
                raise self._error
            return not self._finished

    def _run(self) -> None:
        try:
            self._loop.run_until_complete(self._task)
        except asyncio.CancelledError:
            pass
        except Exception as error:
            self._error = error
        self._loop.run_until_complete(asyncio.sleep(0))  # lets the socket close
        self._loop.close()
        with self._changed:
            self._finished = True
            self._changed.notify_all()

    def _receive(self, message: Outbound) -> None:
        self._overhear(message)
        with self._changed:
            match message:
                case Hello(rules=SnakeRules() as rules):
                    self._begin(rules)
                case Hello(room=room, game=game):
                    self.session.give_up(f'The room "{room}" plays {game}, not snake.')
                case _ if self._moments:
                    self._follow(self._moments, message)
            self._changed.notify_all()

    def _begin(self, rules: SnakeRules) -> None:
        """Start afresh, as each connection does."""
        self._moments = Moments(rules, self.session.playing)
        self.in_contest = isinstance(rules, ContestRules)
        self._unseen.clear()
        if not self.session.playing:
            self._admitted = True  # a spectator has no seat to wait for

    def _follow(self, moments: Moments, message: Outbound) -> None:
        """Queue the moments that a message brings, and ask for a new snake if ours is dead."""
        if isinstance(message, Joined):
            self._admitted = True
        for moment in moments.hear(message):
            if self._unseen and not self._unseen[-1][0].over:
                self._unseen.pop()
            self._unseen.append((moment, moments.first_tick + moment.game.tick))
        if moments.name is not None and isinstance(message, State):
            alive = any(snake.alive and snake.name == moments.name for snake in message.snakes)
            if not alive:
                self.session.send(Respawn())
