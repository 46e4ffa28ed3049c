"""Runs one room: gives it commands, wakes it when it is due, and carries out its effects."""

import logging
import math
from collections.abc import Callable
from functools import partial

from ..clock import Clock, Timer
from ..mistakes import MistakeError
from ..rooms.commands import Command, Follow
from ..rooms.config import RoomConfig
from ..rooms.effects import Effects
from ..rooms.kinds import KINDS, kind_of
from ..rooms.opening import open_room
from ..rooms.orders import Order
from ..rooms.outputs import Closed, Reopened
from ..rooms.seats import Seats
from .messages import (
    Bulletin,
    Control,
    Failure,
    Histogram,
    Look,
    Measure,
    Reply,
    RoomInfo,
    RoomRequest,
    Seen,
    TickTimes,
)
from .saving import PendingSave, Publisher

log = logging.getLogger(__name__)

# After this many faults a room is reopened from its checkpoint, and after as many again, closed.
MAX_FAULTS = 3
FAULTS_FORGOTTEN_S = 10
# However fast a crowded room scores, taking its checkpoints gets no more of the time than this.
_SHARE_FOR_SAVING = 0.05
_BROKEN = "The room has been closed, because the server kept failing to run it. Tell the host."


class Runner:
    """A fault in a room is dealt with here, and goes no further.

    Only faults in the room's own work count against it, not those in a command: no client
    may be able to close a room.
    """

    def __init__(
        self, config: RoomConfig, checkpoint: bytes | None, clock: Clock, publisher: Publisher
    ) -> None:
        """Raises whatever opening the room from this checkpoint does."""
        self.room = open_room(config, checkpoint, clock.now())
        self.config = config
        self.warning: str | None = None  # for the host, about a room that works
        self._checkpoint = self.room.checkpoint()  # the last that was taken
        self._clock = clock
        self._publisher = publisher
        self._unsaved = PendingSave(config)
        self._timer: Timer | None = None
        self._due = math.inf
        self._lost_s = clock.lost_s  # when the timer was set
        self._times = TickTimes(Histogram(), Histogram())
        self._faults, self._faulted_at, self._failing = 0, 0.0, False

    @property
    def broken(self) -> bool:
        return self._faults >= 2 * MAX_FAULTS

    @property
    def idle(self) -> bool:
        return self.broken or (not self.room.followers and self.room.due == math.inf)

    @property
    def problem(self) -> str | None:
        if self.broken:
            return f"the room {self.config.name} kept failing, and is closed: see the log"
        if self._failing and not self.idle:
            return f"the room {self.config.name} is failing: see the log"
        return None

    def start(self) -> None:
        """The first save comes first, so that not even a second crash takes `tick` back."""
        self._save_now(Effects([Reopened()]), self._clock.now())

    def stop(self, save: bool) -> None:
        if save:
            self._save_after(lambda now: Effects())
        self._wake_at(math.inf)

    def close(self) -> None:
        self._save_after(self.room.close)
        self._send_everyone_away("The host has closed this room.")

    def handle(self, command: Command) -> None:
        action = command.action
        if self.broken:
            if isinstance(action, Follow):
                self._send_everyone_away(_BROKEN)
        # Anything else was sent before the room reopened: its gateway will introduce itself again.
        elif command.sender[0] in self.room.followers or isinstance(action, Follow):
            try:
                now = self._clock.now()
                self._carry_out(self.room.handle(command.sender, action, now), now)
            except Exception:
                log.exception(
                    "%s: a fault while handling a %s", command.room, type(action).__name__
                )

    def remove_names(self, keys: frozenset[str]) -> None:
        if keys != self.room.seats.removed:
            self._save_after(partial(self.room.remove_names, keys))

    def answer(self, request: RoomRequest) -> Reply:
        if self._unsaved.urgent and not self.broken:
            self._save_now(Effects(), self._clock.now())
        match request:
            case Measure():
                return self._times
            case Look() | Control() if self.broken:
                return Failure(503, _BROKEN)
            case Look(view=""):
                return Seen(self.room.state())
            case Look(room, view, query):
                seen = self.room.view(view, query)
                return (
                    Failure(404, f"The room {room} has no such {view}.")
                    if seen is None
                    else Seen(seen)
                )
            case Control(order=order):
                self._obey(order)
        return self._describe()

    def _obey(self, order: Order) -> None:
        takers = [kind for kind in KINDS if type(order) in kind.types]
        if takers and (kind := kind_of(self.config.rules)) not in takers:
            raise MistakeError(
                f"That is for {takers[0].name} rooms, and this is a {kind.name} room."
            )
        now = self._clock.now()
        self._save_now(self.room.obey(order, now), now)
        log.info("%s: the host ordered %r", self.config.name, order)

    def _describe(self) -> RoomInfo:
        config = self.config
        seats = Seats(config.rules) if self.broken else self.room.seats
        seats.expire(self._clock.now())
        return RoomInfo(
            name=config.name,
            game=config.game,
            preset=config.preset,
            rules=config.rules,
            players=seats.playing,
            bots=[seat.name for seat in seats.bots.values()],
            held=seats.held_names(),
            kept=[seat.name for seat in seats.kept.all()],
            status=None if self.broken else self.room.status(),
            problem=self.problem or self.warning,
            broken=self.broken,
        )

    # Effects and time

    def _carry_out(self, effects: Effects, now: float) -> None:
        unsaved, outputs, save = self._unsaved, effects.outputs, None
        if effects.save_within_s < math.inf:
            unsaved.add(effects, now)
        if unsaved.urgent:
            unsaved.outputs += outputs
            outputs = []
        if unsaved.due <= now:
            began = self._clock.now()
            self._checkpoint = self.room.checkpoint()
            outputs = unsaved.outputs or outputs
            save = unsaved.take(self._checkpoint)
            unsaved.not_before = now + (self._clock.now() - began) / _SHARE_FOR_SAVING
        if (due := min(self.room.due, unsaved.due)) != self._due:
            self._wake_at(due)
        if outputs or save:
            self._publisher.publish(Bulletin(self.config.name, outputs), save)

    def _save_now(self, effects: Effects, now: float) -> None:
        self._unsaved.not_before, effects.save_within_s = now, 0
        self._carry_out(effects, now)

    def _wake_at(self, due: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._due, delay_s = due, due - self._clock.now()
        self._lost_s = self._clock.lost_s
        self._timer = None if due == math.inf else self._clock.call_later(delay_s, self._wake)

    def _wake(self) -> None:
        due, self._due = self._due, math.inf
        began = self._clock.now()
        now = max(began, due)  # a timer may be a little early
        late_s = now - due + self._clock.lost_s - self._lost_s
        try:
            advancing = self.room.due <= now
            effects = self.room.advance(now) if advancing else Effects()
            self._carry_out(effects, now)
        except Exception:
            log.exception("%s: a fault in a tick", self.config.name)
            return self._recover(now)
        if advancing:
            self._failing = False
            if now - self._faulted_at > FAULTS_FORGOTTEN_S:
                self._faults = 0
        if effects.outputs:
            self._times.late.observe(late_s)
            self._times.taken.observe(self._clock.now() - began)
        return None

    def _save_after(self, step: Callable[[float], Effects]) -> None:
        if self.broken:
            return
        try:
            now = self._clock.now()
            self._save_now(step(now), now)
        except Exception:
            log.exception("%s: a fault while obeying the host", self.config.name)

    # Faults

    def _recover(self, now: float) -> None:
        self._faults, self._faulted_at, self._failing = self._faults + 1, now, True
        if self._faults == MAX_FAULTS:
            log.error("%s keeps failing, and is reopened from its checkpoint.", self.config.name)
            try:
                removed = self.room.seats.removed
                self.room = open_room(self.config, self._checkpoint, now)
                self.remove_names(removed)
                return self.start()
            except Exception:
                log.exception("%s: a fault while reopening", self.config.name)
                self._faults = 2 * MAX_FAULTS
        if self.broken:
            log.error("%s still fails, and is closed until the server restarts.", self.config.name)
            self._publisher.publish(
                Bulletin(self.config.name, []), self._unsaved.take(self._checkpoint)
            )
            return self._send_everyone_away(_BROKEN)
        return self._wake_at(min(self.room.due, self._unsaved.due))

    def _send_everyone_away(self, reason: str) -> None:
        self._wake_at(math.inf)
        closed = Closed(self.config.generation, reason)
        self._publisher.publish(Bulletin(self.config.name, [closed]))
