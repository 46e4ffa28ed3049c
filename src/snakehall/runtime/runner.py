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
from collections.abc import Callable, Iterable
from functools import partial

from ..clock import Clock, Timer
from ..messages import Message
from ..mistakes import MistakeError
from ..rooms.checkpoints import Checkpoint
from ..rooms.commands import Command, ConnectionId, Follow
from ..rooms.config import RoomConfig
from ..rooms.effects import Effects
from ..rooms.errands import Surroundings
from ..rooms.kinds import KINDS, kind_of
from ..rooms.opening import open_room, read_checkpoint
from ..rooms.orders import Order
from ..rooms.outputs import Closed, Notice, Reopened
from ..rooms.roster import Person, Roster
from ..rooms.seats import Seats
from ..storage.store import Save
from .all_time import CrownCounter
from .errands import Errands
from .messages import (
    Bulletin,
    Control,
    Failure,
    Histogram,
    Look,
    Measure,
    Names,
    OpenLocker,
    Reply,
    RoomInfo,
    RoomRequest,
    SearchRoom,
    Seen,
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
        self,
        config: RoomConfig,
        roster: Roster,
        saved: Checkpoint | None,
        crowns: dict[str, int],
        clock: Clock,
        publisher: Publisher,
        errands: Errands,
    ) -> None:
        """Open the room. This raises if its checkpoint makes no sense."""
        surroundings = Surroundings(clock.calendar, errands.pool)
        self.room = open_room(config, roster, saved, clock.now(), surroundings)
        self.config = config
        self.is_running = True
        # The members whose memberships should end, and whether the host has freed each.
        self.leavers: dict[str, bool] = {}
        self.on_leavers: Callable[[], None] = lambda: None
        self._crowns = CrownCounter(roster, crowns.items())
        self.warning: str | None = None  # for the host, about a room that works
        self._checkpoint = self.room.checkpoint()  # the last that was taken
        self._clock = clock
        self._publisher = publisher
        self._errands = errands
        self._unsaved = PendingSave(config)
        if saved:
            self._unsaved.add(Effects(), self._crowns.claim(saved.old_owners, crowns), clock.now())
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
        now = self._clock.now()
        effects = self.room.expire(now)
        effects.outputs.append(Reopened())
        self._save_now(effects, now)

    def stop(self, save: bool) -> None:
        self.is_running = False
        if save:
            self._save_after(lambda now: Effects())
        self._errands.abandon()
        self._wake_at(math.inf)

    def close(self) -> None:
        self.is_running = False
        self._save_after(self.room.close)
        self._send_everyone_away("The host has closed this room.")

    def hears(self, sender: ConnectionId) -> bool:
        """Tell whether the room would act on a command from this connection."""
        gateway, _ = sender
        return not self.broken and gateway in self.room.followers

    def handle(self, command: Command) -> None:
        action = command.action
        if not self.is_running:
            return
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

    def note_change(self, before: Person, after: Person) -> None:
        """Tell the room of a member's new name or secret. Nobody hears until that is stored."""
        if before.name != after.name or before.secrets_given != after.secrets_given:
            self._save_after(partial(self.room.note_change, before, after))

    def tell(self, connection: ConnectionId, message: Message) -> None:
        if self.is_running:
            self._carry_out(Effects(outputs=[Notice(connection, message)]), self._clock.now())

    def expire(self) -> None:
        if self.is_running and not self.broken:
            now = self._clock.now()
            self._carry_out(self.room.expire(now), now)

    async def commit(self, step: Callable[[float], Effects]) -> bool:
        """Call `step` with the time, and return whether its effects have been stored."""
        if not self.is_running or self.broken:
            return False
        now = self._clock.now()
        self._save_now(step(now), now)
        return await self.saved() and not self._publisher.problem

    async def saved(self) -> bool:
        """Wait for the room's urgent saves. Return False if they were lost with the room."""
        if self._unsaved.urgent and self.is_running and not self.broken:
            self._save_now(Effects(), self._clock.now())
        return await self._publisher.announced(self.config.name)

    # Members who leave

    def note_leavers(self, members: Iterable[str], are_freed: bool = False) -> None:
        """Note that these members' memberships may have to end."""
        for member in members:
            self.leavers[member] = are_freed or self.leavers.get(member, False)
            if not self.is_leaving(member):
                del self.leavers[member]
            elif handed_back := self._crowns.hand_back(member):
                self._unsaved.add(Effects(save_within_s=0), handed_back, self._clock.now())
        if self.leavers:
            self.on_leavers()

    def is_leaving(self, member: str) -> bool:
        person = self.room.roster.get(member)
        if person is None or member not in self.leavers:
            return False
        return self.leavers[member] or not (person.locker or self.room.knows(member))

    def note_gone(self, members: Iterable[str]) -> None:
        """Note that these leavers have been dealt with. One who has come back meanwhile stays."""
        for member in members:
            if not self.is_leaving(member):
                self.leavers.pop(member, None)
            if member not in self.room.roster and self.room.seats.knows(member):
                self._save_after(self._follow_roster)

    def _follow_roster(self, now: float) -> Effects:
        self.room.follow_roster(now)
        return self.room.expire(now)

    # Requests

    def answer(self, request: RoomRequest) -> Reply:
        match request:
            case Measure():
                return self._times
            case Look() | Control() | SearchRoom() | OpenLocker() if self.broken:
                return Failure(503, _BROKEN)
            case Look(view=""):
                return Seen(self.room.state())
            case Look(room, view, query):
                seen = self.room.view(view, query)
                if seen is None:
                    return Failure(404, f"The room {room} has no such {view}.")
                self.room.keep_what_is_listed(view, query, self._clock.now())
                return Seen(seen)
            case SearchRoom(text=text):
                names = names_in_room(self.room)
                return Names(names_like(text, names, self.room.seats.removed))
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
        self.expire()
        seats = Seats(config.rules, Roster()) if self.broken else self.room.seats
        without_a_seat = [each for each in seats.roster if each.id not in seats.by_member]
        return RoomInfo(
            name=config.name,
            game=config.game,
            preset=config.preset,
            rules=config.rules,
            players=seats.playing,
            bots=[seat.name for seat in seats.bots.values()],
            held=seats.held_names(),
            kept=[each.name for each in without_a_seat if not self.is_leaving(each.id)],
            status=None if self.broken else self.room.status(),
            problem=self.problem or self.warning,
            broken=self.broken,
        )

    # Effects and time

    def _carry_out(self, effects: Effects, now: float) -> None:
        unsaved = self._unsaved
        if effects.save_within_s < math.inf:
            unsaved.add(effects, self._crowns.count(effects.crowns), now)
        if effects.forgotten or effects.freed:
            self.note_leavers(effects.forgotten)
            self.note_leavers(effects.freed, are_freed=True)
        for errand in effects.errands:
            self._errands.start(errand, self._hear)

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

    def _hear(self, errand_id: str, outcome: object) -> None:
        now = self._clock.now()
        self._carry_out(self.room.hear(errand_id, outcome, now), now)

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
            saved = read_checkpoint(self.config, self._checkpoint)
            self._errands.abandon()
            self.room = open_room(self.config, self.room.roster, saved, now, self.room.surroundings)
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
        self._errands.abandon()
        self._wake_at(math.inf)
        closed = Closed(self.config.generation, reason)
        self._publisher.publish(Bulletin(self.config.name, [closed]))
