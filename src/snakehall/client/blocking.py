"""The SDK's connection. It lives on a thread of its own, so slow code never falls behind."""

import asyncio
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Self

from ..brains.directions import Direction, heading_of
from ..brains.game import Game
from ..brains.position import Position
from ..games.snake.rules import SnakeRules
from ..protocols.wire import Hello, Outbound
from ..rooms.notices import Joined
from ..rooms.snake.frames import State
from ..rooms.snake.messages import Respawn, Turn
from ..rooms.snake.view import position_of
from .address import read_address
from .link import ConnectError
from .session import Session


class Client:
    """Made by `connect`. Iterate over it for each tick's Game."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._rules: SnakeRules | None = None
        self._name: str | None = None
        self._changed = threading.Condition()
        self._newest: Game | None = None
        self._admitted = self._finished = False
        self._error: Exception | None = None
        self._loop = asyncio.new_event_loop()
        self._task = self._loop.create_task(session.run(self._receive))
        self._thread = threading.Thread(target=self._run, name="snakehall", daemon=True)
        self._thread.start()
        self._wait_for(lambda: self._admitted)

    def __iter__(self) -> Iterator[Game]:
        """Yields the newest tick, skipping any that you were too slow for, or dead in."""
        while self._wait_for(lambda: self._newest is not None):
            with self._changed:
                game, self._newest = self._newest, None
            if game:
                yield game

    def turn(self, direction: Direction | str | None) -> None:
        """Steer. None goes straight on."""
        if direction is not None:
            turn = Turn(heading_of(direction))
            with suppress(RuntimeError):  # closed: the iterator says why
                self._loop.call_soon_threadsafe(self._session.send, turn)

    def close(self) -> None:
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self._task.cancel)
        self._thread.join()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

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
        with self._changed:
            match message:
                case Hello(rules=SnakeRules() as rules):
                    self._rules, self._name, self._newest = rules, None, None
                    self._admitted |= not self._session.playing
                case Hello(room=room, game=game):
                    self._error = ConnectError(f'The room "{room}" plays {game}, not snake.')
                    self._task.cancel()
                case Joined(name=name) if self._rules:
                    self._name, self._admitted = name, True
                case State() if self._rules:
                    self._newest = self._look(position_of(message, self._rules))
            self._changed.notify_all()

    def _look(self, position: Position) -> Game | None:
        if self._name in position.living or not self._session.playing:
            return Game(position, self._name)
        if self._name is not None:
            self._session.send(Respawn())
        return None


def connect(
    address: str = "localhost",
    *,
    name: str | None = None,
    room: str | None = None,
    secret: str | None = None,
) -> Client:
    """Join a snake room as `name`, or watch it without one.

    Raises ConnectError if that fails. After that it reconnects and respawns by itself.
    """
    return Client(Session(read_address(address, room), name, secret))
