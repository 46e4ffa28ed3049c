"""Runs one room: gives it commands and ticks, and publishes what it has to say."""

import logging

from ..backplane.interface import Publisher
from ..clock import Clock
from ..rooms.commands import Command, Follow, Unfollow
from ..rooms.frames import Frame
from ..rooms.room import Room
from ..rooms.snake.frames import State
from ..rooms.snake.room import SnakeRoom
from ..rooms.snake.steering import steer_bots
from ..rooms.snake.ticker import Ticker
from .messages import (
    Bulletin,
    Control,
    Histogram,
    Look,
    Measure,
    Reopened,
    Reply,
    RoomInfo,
    RoomRequest,
    TickTimes,
)
from .saving import PendingSave

log = logging.getLogger(__name__)


class Runner:
    """A fault in a room is logged here, and goes no further."""

    def __init__(self, room: Room, clock: Clock, publisher: Publisher) -> None:
        self.room = room
        self.followers: set[str] = set()
        self._name = room.config.name
        self._clock = clock
        self._publisher = publisher
        self._pending = PendingSave(room, clock.now())
        self._ticker = Ticker(clock, self._tick)
        self._times = TickTimes(Histogram(), Histogram())

    def start(self) -> None:
        """The first save comes first, so that not even a second crash takes `tick` back."""
        self._pace()
        save = self._pending.save(self._clock.now(), urgent=True)
        self._publisher.publish(Bulletin(self._name, [Reopened()]), save)

    def stop(self, save: bool = True) -> None:
        self._ticker.stop()
        if save:
            self._publish(self._clock.now(), save=True)

    def handle(self, command: Command) -> None:
        gateway, action = command.sender[0], command.action
        if isinstance(action, Follow):
            self.followers.add(gateway)
            self._pace()
        elif gateway not in self.followers:
            return  # sent before the room reopened: the gateway will introduce itself again
        elif isinstance(action, Unfollow):
            self.followers.remove(gateway)
            self._pace()
        try:
            now = self._clock.now()
            self.room.handle(command.sender, action, now)
            if self.room.outbox or not self.followers:
                self._publish(now, save=not self.followers)
        except Exception:
            log.exception("%s: a fault while handling a %s", self._name, type(action).__name__)

    def answer(self, request: RoomRequest) -> Reply:
        match request:
            case Look():
                return Frame(self.room.state())
            case Measure():
                return self._times
            case Control(order=order):
                self.room.obey(order, self._clock.now())
                log.info("%s: the host ordered %r", self._name, order)
                self._pace()
                self._publish(self._clock.now(), save=True)
        return self._describe()

    def _describe(self) -> RoomInfo:
        room, config, seats = self.room, self.room.config, self.room.seats
        seats.expire(self._clock.now())
        return RoomInfo(
            name=config.name,
            game=config.game,
            preset=config.preset,
            rules=config.rules,
            players=seats.playing,
            bots=[seat.name for seat in seats.bots.values()],
            held=seats.held_names(),
            status=room.status() if isinstance(room, SnakeRoom) else None,
        )

    def _tick(self, late_s: float) -> None:
        began = self._clock.now()
        try:
            self.room.advance(began)
            self._pace()
            self._publish(began, ticked=True, save=not (self.followers or self.room.busy))
        except Exception:
            log.exception("%s: a fault in a tick", self._name)
        self._times.late.observe(late_s)
        self._times.taken.observe(self._clock.now() - began)

    def _pace(self) -> None:
        if self.followers or self.room.busy:
            self._ticker.run(self.room.period_ms)
        else:
            self._ticker.stop()

    def _publish(self, now: float, *, save: bool, ticked: bool = False) -> None:
        outputs = self.room.drain()
        saved = self._pending.note(outputs, now, ticked)
        if save and not saved:
            saved = self._pending.save(now, urgent=False)
        if outputs or saved:
            self._publisher.publish(Bulletin(self._name, list(outputs)), saved)
        if isinstance(self.room, SnakeRoom):
            for output in outputs:
                if isinstance(output, Frame) and isinstance(output.state, State):
                    steer_bots(self.room, output.state, self._clock)
