"""A seat in a snake room, kept on a thread of its own so that slow code never falls behind."""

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


class LiveSeat:
    """It is made once the server has let it in. Without a name, it watches."""

    def __init__(
        self, session: Session, overhear: Callable[[Outbound], None] = lambda _: None
    ) -> None:
        self.session, self._overhear = session, overhear
        self._moments: Moments | None = None
        self._changed = threading.Condition()
        self._unseen: deque[Moment] = deque(maxlen=_KEPT_ENDINGS)
        self._unanswered: Game | None = None  # in a contest, which waits for every answer
        self._tick: int | None = None
        self._admitted = self._finished = self.in_contest = False
        self._error: Exception | None = None
        self._loop = asyncio.new_event_loop()
        self._task = self._loop.create_task(session.run(self._receive))
        self._thread = threading.Thread(target=self._run, name="snakehall", daemon=True)
        self._thread.start()
        self._wait_for(lambda: self._admitted)

    def __iter__(self) -> Iterator[Moment]:
        """The newest tick, and the end of each game."""
        while self._wait_for(lambda: bool(self._unseen)):
            with self._changed:
                moment = self._unseen.popleft()
            if self.in_contest and self.session.playing and not moment.over:
                self._unanswered, self._tick = moment.game, moment.game.tick
            yield moment
            self.turn(None)

    def turn(self, direction: Direction | str | None) -> None:
        if direction is None and self._unanswered:
            direction = self._unanswered.direction
        if direction is not None:
            turn, self._unanswered = Turn(heading_of(direction), tick=self._tick), None
            with suppress(RuntimeError):  # closed: the iterator says why
                self._loop.call_soon_threadsafe(self.session.send, turn)

    def close(self) -> None:
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self._task.cancel)
        self._thread.join()

    def _wait_for(self, condition: Callable[[], bool]) -> bool:
        with self._changed:
            # With a timeout, so that Ctrl+C gets through on Windows.
            while not self._changed.wait_for(lambda: condition() or self._finished, 0.5):
                pass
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
                    self._moments = Moments(rules, self.session.playing)
                    self.in_contest = isinstance(rules, ContestRules)
                    self._admitted |= not self.session.playing
                    self._unseen.clear()
                case Hello(room=room, game=game):
                    self.session.give_up(f'The room "{room}" plays {game}, not snake.')
                case _ if self._moments:
                    self._admitted |= isinstance(message, Joined)
                    self._follow(self._moments, message)
            self._changed.notify_all()

    def _follow(self, moments: Moments, message: Outbound) -> None:
        for moment in moments.hear(message):
            if self._unseen and not self._unseen[-1].over:
                self._unseen.pop()
            self._unseen.append(moment)
        if moments.name is not None and isinstance(message, State):
            alive = any(snake.alive and snake.name == moments.name for snake in message.snakes)
            if not alive:
                self.session.send(Respawn())
