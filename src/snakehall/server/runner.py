"""Runs one room: gives it commands and ticks, and publishes what it has to say."""

import logging
from collections.abc import Callable

from ..backplane.messages import Bulletin, Describe, Reply, RoomInfo, RoomRequest
from ..clock import Clock
from ..protocols.wire import snake_state
from ..rooms.commands import Command, Follow, Unfollow
from ..rooms.frames import Frame
from ..rooms.room import Room
from ..rooms.snake_room import SnakeRoom
from .pilot import steer_bots
from .ticker import Ticker

log = logging.getLogger(__name__)


class Runner:
    """A fault in a room is logged here, and goes no further."""

    def __init__(self, room: Room, clock: Clock, publish: Callable[[Bulletin], None]) -> None:
        self.room = room
        self._name = room.config.name
        self._clock = clock
        self._publish = publish
        self._followers: set[str] = set()
        self._ticker = Ticker(clock, self._tick)

    def stop(self) -> None:
        self._ticker.stop()

    def handle(self, command: Command) -> None:
        gateway, action = command.sender[0], command.action
        if isinstance(action, Follow):
            self._followers.add(gateway)
        elif gateway not in self._followers:
            return  # sent before the room reopened: the gateway will introduce itself again
        elif isinstance(action, Unfollow):
            self._followers.remove(gateway)
        try:
            self.room.handle(command.sender, action, self._clock.now())
        except Exception:
            log.exception("%s: a fault while handling a %s", self._name, type(action).__name__)
        self._settle()

    def answer(self, request: RoomRequest) -> Reply:
        if isinstance(request, Describe):
            config = self.room.config
            return RoomInfo(
                config.name, config.game, config.preset, config.rules, self.room.seats.playing
            )
        return Frame(self.room.state())

    def _tick(self, late_s: float) -> None:
        try:
            self.room.advance(self._clock.now())
            frames = [output for output in self.room.outbox if isinstance(output, Frame)]
            self._settle()
            if isinstance(self.room, SnakeRoom) and frames:
                steer_bots(self.room, snake_state(frames[-1]), self._clock)
        except Exception:
            log.exception("%s: a fault in a tick", self._name)

    def _settle(self) -> None:
        if self._followers:
            self._ticker.run(self.room.period_ms)
        else:
            self._ticker.stop()
        if outputs := self.room.drain():
            self._publish(Bulletin(self._name, list(outputs)))
