"""Runs one room: gives it commands, wakes it when it is due, and carries out its effects.

A room has no clock and no I/O, so its runner supplies both. Each call on the room returns
`Effects`, and all of them go through `_carry_out`. That adds what must be stored to the pending
save, takes a checkpoint if the save is due, and hands the outputs to the publisher. While the
pending save is urgent, as it is after a crown, outputs are held back and go out with it.

The runner has one timer. It is set for when the room or the pending save is next due, whichever
is sooner.

A fault in a room is dealt with here, and goes no further. A room whose ticks keep failing is
reopened from its checkpoint. If they still fail, the room is broken, and lets nobody in. A fault
in a command is only logged, because no client may be able to close a room.
"""

import logging
import math
from collections.abc import Callable
from functools import partial

from ..clock import Clock, Timer
from ..mistakes import MistakeError
from ..rooms.all_time import AllTimeCrowns
from ..rooms.commands import Command, Follow
from ..rooms.config import RoomConfig
from ..rooms.effects import Effects
from ..rooms.kinds import KINDS, kind_of
from ..rooms.opening import open_room
from ..rooms.orders import Order
from ..rooms.outputs import Closed, Reopened
from ..rooms.seats import Seats
from ..storage.store import Claim, Save
from .lockers import find_owner
from .messages import (
    Bulletin,
    Control,
    Failure,
    Histogram,
    ListOwners,
    Look,
    Measure,
    Names,
    Owners,
    Reply,
    RoomInfo,
    RoomRequest,
    SearchRoom,
    Seen,
    SignIn,
    TickTimes,
)
from .name_search import names_in_room, names_like
from .saving import PendingSave, Publisher

log = logging.getLogger(__name__)

MAX_FAULTS = 3  # after this many, a room is reopened from its checkpoint
_FAULTS_WHEN_BROKEN = 2 * MAX_FAULTS
FAULTS_FORGOTTEN_S = 10
# However fast a crowded room scores, taking its checkpoints gets no more of the time than this.
_SHARE_FOR_SAVING = 0.05
_BROKEN = "The room has been closed, because the server kept failing to run it. Tell the host."


class Runner:
    def __init__(
        self, config: RoomConfig, claim: Claim, clock: Clock, publisher: Publisher
    ) -> None:
        """Open the room. This raises if the checkpoint cannot be read."""
        self.room = open_room(config, claim.checkpoint, clock.now())
        self.room.all_time = AllTimeCrowns(claim.crowns)
        self.config = config
        self.warning: str | None = None  # for the host, about a room that works
        self._checkpoint = self.room.checkpoint()  # the last that was taken
        self._clock = clock
        self._publisher = publisher
        self._unsaved = PendingSave(config)
        self._timer: Timer | None = None
        self._due = math.inf  # what the timer is set for
        self._lost_s = clock.lost_s  # how long the clock had stood still when the timer was set
        self._times = TickTimes(taken=Histogram(), late=Histogram())
        self._faults = 0
        self._faulted_at = 0.0
        self._failing = False  # whether the latest tick failed

    @property
    def broken(self) -> bool:
        return self._faults >= _FAULTS_WHEN_BROKEN

    @property
    def idle(self) -> bool:
        """Tell whether nobody would notice if the room moved to another node."""
        if self.broken:
            return True
        return not self.room.followers and self.room.due == math.inf

    @property
    def problem(self) -> str | None:
        if self.broken:
            return f"the room {self.config.name} kept failing, and is closed: see the log"
        if self._failing and not self.idle:
            return f"the room {self.config.name} is failing: see the log"
        return None

    def start(self) -> None:
        """Save the room and then announce it, so that not even a second crash takes `tick` back."""
        self._save_now(Effects(outputs=[Reopened()]), self._clock.now())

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
            return
        gateway, _ = command.sender
        if gateway not in self.room.followers and not isinstance(action, Follow):
            # This was sent before the room reopened. Its gateway will introduce itself again.
            return
        try:
            now = self._clock.now()
            effects = self.room.handle(command.sender, action, now)
            self._carry_out(effects, now)
        except Exception:
            log.exception("%s: a fault while handling a %s", command.room, type(action).__name__)

    def remove_names(self, keys: frozenset[str]) -> None:
        if keys != self.room.seats.removed:
            self._save_after(partial(self.room.remove_names, keys))

    def answer(self, request: RoomRequest) -> Reply:
        # The reply may show a score, so a save that is being put off must be made now.
        if self._unsaved.urgent and not self.broken:
            self._save_now(Effects(), self._clock.now())
        match request:
            case Measure():
                return self._times
            case Look() | Control() | SearchRoom() | SignIn() | ListOwners() if self.broken:
                return Failure(503, _BROKEN)
            case Look(view=""):
                return Seen(self.room.state())
            case Look(room, view, query):
                seen = self.room.view(view, query)
                if seen is None:
                    return Failure(404, f"The room {room} has no such {view}.")
                return Seen(seen)
            case SearchRoom(text=text):
                names = names_in_room(self.room)
                return Names(names_like(text, names, self.room.seats.removed))
            case SignIn():
                owner, is_new = find_owner(self.room.seats, request, self._clock.now())
                if is_new:
                    self._save_now(Effects(), self._clock.now())
                return owner
            case ListOwners():
                owners = self.room.seats.owners()
                return Owners({owner.locker: owner.name for owner in owners if owner.locker})
            case Control(order=order):
                self._obey(order)
        return self._describe()

    def _obey(self, order: Order) -> None:
        kind = kind_of(self.config.rules)
        takers = [each for each in KINDS if type(order) in each.types]
        # An order that no kind lists is one that every room takes.
        if takers and kind not in takers:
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
        unsaved = self._unsaved
        if effects.save_within_s < math.inf:
            unsaved.add(effects, now)

        outputs = effects.outputs
        if unsaved.urgent:
            unsaved.outputs += outputs
            outputs = []

        save = None
        if unsaved.due <= now:
            if unsaved.urgent:
                outputs = unsaved.outputs
            save = self._take_save(now)

        due = min(self.room.due, unsaved.due)
        if due != self._due:
            self._wake_at(due)
        if outputs or save:
            self._publisher.publish(Bulletin(self.config.name, outputs), save)

    def _take_save(self, now: float) -> Save:
        """Take a checkpoint, and put the next one off in proportion to how long this took."""
        began = self._clock.now()
        self._checkpoint = self.room.checkpoint()
        save = self._unsaved.take(self._checkpoint)
        taken_s = self._clock.now() - began
        self._unsaved.not_before = now + taken_s / _SHARE_FOR_SAVING
        return save

    def _save_now(self, effects: Effects, now: float) -> None:
        """Carry out the effects with an urgent save, however recent the last one was."""
        self._unsaved.not_before = now
        effects.save_within_s = 0
        self._carry_out(effects, now)

    def _wake_at(self, due: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._due = due
        delay_s = due - self._clock.now()
        self._lost_s = self._clock.lost_s
        if due == math.inf:
            self._timer = None
        else:
            self._timer = self._clock.call_later(delay_s, self._wake)

    def _wake(self) -> None:
        due = self._due
        self._due = math.inf
        began = self._clock.now()
        now = max(began, due)  # a timer may be a little early
        stood_still_s = self._clock.lost_s - self._lost_s
        late_s = now - due + stood_still_s

        try:
            room_is_due = self.room.due <= now  # or else only a save is
            effects = self.room.advance(now) if room_is_due else Effects()
            self._carry_out(effects, now)
        except Exception:
            log.exception("%s: a fault in a tick", self.config.name)
            self._recover(now)
            return

        if room_is_due:
            self._failing = False
            if now - self._faulted_at > FAULTS_FORGOTTEN_S:
                self._faults = 0
        if effects.outputs:
            self._times.late.observe(late_s)
            self._times.taken.observe(self._clock.now() - began)

    def _save_after(self, step: Callable[[float], Effects]) -> None:
        """Call `step` with the time, and save its effects at once. A fault is only logged."""
        if self.broken:
            return
        try:
            now = self._clock.now()
            self._save_now(step(now), now)
        except Exception:
            log.exception("%s: a fault while obeying the host", self.config.name)

    # Faults

    def _recover(self, now: float) -> None:
        """Count a fault in a tick, and then carry on, reopen the room or give up on it."""
        self._faults += 1
        self._faulted_at = now
        self._failing = True
        if self._faults == MAX_FAULTS:
            self._reopen(now)
        elif self.broken:
            self._give_up()
        else:
            self._wake_at(min(self.room.due, self._unsaved.due))

    def _reopen(self, now: float) -> None:
        log.error("%s keeps failing, and is reopened from its checkpoint.", self.config.name)
        try:
            removed = self.room.seats.removed
            all_time = self.room.all_time
            self.room = open_room(self.config, self._checkpoint, now)
            self.room.all_time = all_time
            self.remove_names(removed)
            self.start()
        except Exception:
            log.exception("%s: a fault while reopening", self.config.name)
            self._faults = _FAULTS_WHEN_BROKEN
            self._give_up()

    def _give_up(self) -> None:
        log.error("%s still fails, and is closed until the server restarts.", self.config.name)
        last_save = self._unsaved.take(self._checkpoint)
        self._publisher.publish(Bulletin(self.config.name, []), last_save)
        self._send_everyone_away(_BROKEN)

    def _send_everyone_away(self, reason: str) -> None:
        self._wake_at(math.inf)
        closed = Closed(self.config.generation, reason)
        self._publisher.publish(Bulletin(self.config.name, [closed]))
