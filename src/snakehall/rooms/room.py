"""What every room does, whatever its game: take commands, keep the seats, return effects.

The runtime calls `handle`, `advance` and `obey`, and tells the room the time in each call. While a
call lasts, the room gathers what it wants sent and stored in one `Effects`, which the call returns.
A kind of room is a subclass, which provides the game.

A room knows its members by id, and finds their names in its roster. Who a join is from has been
settled before the room hears of it. All that the room says about members is which of them it has
`forgotten`, and which the host has `freed`.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import ClassVar, Generic, TypeVar, cast

from msgspec import Struct

from ..messages import Message
from ..mistakes import MistakeError
from ..results import Result
from ..wording.quoting import quote
from . import checkpoints
from .checkpoints import Checkpoint, SavedSeat
from .commands import (
    Action,
    ConnectionId,
    Disconnect,
    Follow,
    Join,
    Leave,
    Move,
    Unfollow,
    Watched,
)
from .config import RoomConfig, Rules
from .effects import Effects, Ending
from .errands import Surroundings
from .forgetting import least_deserving
from .notices import Joined, Left, RefusedError, RenameAnswer, refusal
from .orders import Order, Release
from .outputs import Frame, Notice
from .roster import Person, Roster
from .seat import Seat
from .seats import Seats

RulesT = TypeVar("RulesT", bound=Rules)
SavedT = TypeVar("SavedT", bound=Struct)

MAX_ABSENT = 1000
# A crash loses at most this much of the seats and the positions, and no crown, result or order.
_SEATS_SAVED_WITHIN_S = 0.2
_FRAMES_SAVED_WITHIN_S = 1


class Room(ABC, Generic[RulesT, SavedT]):
    """A room has no clock and no I/O. It is told the time, and says when it is next `due`."""

    saved_as: ClassVar[str] = ""  # its kind's flag, if it has one
    is_lasting: ClassVar[bool] = False  # whether it keeps all that it has while it is closed

    def __init__(self, config: RoomConfig, roster: Roster) -> None:
        self.config = config
        self.rules = cast(RulesT, config.rules)
        self.roster = roster
        self.seats = Seats(config.rules, roster)
        self.surroundings = Surroundings()
        self.followers: set[str] = set()  # the gateways that have connections here
        self.watchers: set[str] = set()  # those of them with a connection that gets frames
        self._effects = Effects()
        self._seat_changes = 0  # what `seats.changes` was when effects were last taken

    # What the runtime calls

    @property
    def due(self) -> float:
        """When `advance` must be called, if no command comes first."""
        return math.inf

    def handle(self, sender: ConnectionId, action: Action, now: float) -> Effects:
        try:
            if isinstance(action, Move):
                self._play(self.seats.of(sender), action, now)
            else:
                self._come_or_go(sender, action, now)
        except RefusedError as error:
            self._effects.outputs.append(Notice(sender, error.refusal))
        return self._take_effects()

    def advance(self, now: float) -> Effects:
        self.seats.expire(now)
        self._advance(now)
        return self._take_effects()

    def hear(self, errand_id: str, outcome: object, now: float) -> Effects:
        """Take in what an errand has returned. That is None if it could not be done."""
        self._hear(errand_id, outcome, now)
        return self._take_effects()

    def expire(self, now: float) -> Effects:
        """End the held seats whose time is up. A room that sleeps has not done so by itself."""
        self.seats.expire(now)
        return self._take_effects()

    def obey(self, order: Order, now: float) -> Effects:
        """Carry out an order from the host, or raise MistakeError if it makes no sense now."""
        if isinstance(order, Release):
            self._release_name(order.name, now)
        else:
            self._obey(order, now)
        return self._take_effects()

    def remove_names(self, keys: frozenset[str], now: float) -> Effects:
        """Refuse these names from now on, and no others.

        Their owners keep what they have, in case the host restores them.
        """
        self.seats.removed = keys
        for key in keys:
            if seat := self.seats.named(key):
                self._dismiss(seat, "The host has removed your name.", now)
                self.seats.note_absent(seat)
        self._names_changed(now)
        return self._take_effects()

    def note_change(self, before: Person, after: Person, now: float) -> Effects:
        """Take in that a member has a new name or a new secret, which the roster shows already."""
        seat = self.seats.by_member.get(after.id)
        if after.name != before.name:
            self.seats.changes += 1
            self._names_changed(now)
            if seat:
                seat.name = after.name
                self._tell(seat, RenameAnswer(Joined(seat.id, seat.name)))
                self._renamed(seat, now)
        if seat and seat.connection and after.secrets_given != before.secrets_given:
            self._tell(seat, refusal("kicked", "The host has given your name a new secret."))
            self._drop(seat, now, blameless=True)
        return self._take_effects()

    def follow_roster(self, now: float) -> None:
        """Agree with the roster on who is here. A crash may have come between their two saves."""
        seated = [seat.member for seat in self.seats.by_id.values() if seat.is_a_members]
        for member in [*seated, *self.seats.absent, *self._others_known()]:
            if member not in self.roster:
                self._free(member, "The host has released your name.", now)
        self._effects.forgotten += [each.id for each in self.roster if not self.knows(each.id)]

    def close(self, now: float) -> Effects:
        """Close the room, and give whatever is under way its result."""
        self._finish(now)
        effects = self._take_effects()
        if not self.is_lasting:
            effects.freed += [person.id for person in self.roster]
        return effects

    def checkpoint(self) -> bytes:
        saved = Checkpoint(
            game=self.saved_as or self.config.game,
            generation=self.config.generation,
            seats=[seat.save() for seat in self._seats_to_save()],
            guests=self.seats.guests,
            play=self._save(),
            absent=list(self.seats.absent.values()),
            is_lasting=self.is_lasting,
        )
        return checkpoints.pack(saved)

    # What a kind of room provides

    @abstractmethod
    def state(self) -> Struct:
        """Return what a spectator would see now."""

    @abstractmethod
    def restore(self, saved: SavedT, now: float) -> None:
        """Carry on from what `_save` gave. The seats are back already, all of them held."""

    @abstractmethod
    def _save(self) -> SavedT:
        """Return the kind's own part of a checkpoint."""

    @abstractmethod
    def _join(self, connection: ConnectionId, join: Join, now: float) -> None:
        """Find a seat with `seats.find`, and give it with `_seat`."""

    @abstractmethod
    def _play(self, seat: Seat, move: Move, now: float) -> None:
        """Make a seated player's move, or raise RefusedError."""

    @abstractmethod
    def _withdraw(self, seat: Seat, now: float) -> None:
        """Take a seat's player out of the game."""

    @abstractmethod
    def _followers_changed(self, now: float) -> None:
        """Make sure that a new follower gets a frame soon, even if nothing changes."""

    def begin(self, now: float) -> None:
        """Start work. This is called once the room is open, whether it is new or restored."""

    def knows(self, member: str) -> bool:
        """Tell whether the room has anything of a member's, so that her name must stay hers."""
        return self.seats.knows(member)

    def own_names(self) -> Collection[str]:
        """Return the names that are in use here, and are no member's."""
        return self.seats.unlisted

    def check_is_open(self) -> None:
        """Raise RefusedError if the room takes no new members."""

    def deadline_of(self, member: str) -> float:
        """Return when a member's work must be in, by the calendar."""
        return math.inf

    def status(self) -> Struct | None:
        """Return what the list of rooms should say about this one's game."""
        return None

    def view(self, name: str, query: Mapping[str, str]) -> object:
        """Return one of the kind's `views`, or None if there is nothing by that name."""
        return None

    def keep_what_is_listed(self, name: str, query: Mapping[str, str], now: float) -> None:
        """Keep for a while whatever a view links to, since someone has been shown it."""

    def _watchers_changed(self, now: float) -> None:
        """React to a change in `watchers`. This is for a room whose players get no frames."""

    def _advance(self, now: float) -> None:
        """Do whatever has fallen due."""

    def _hear(self, errand_id: str, outcome: object, now: float) -> None:
        """Act on the outcome of an errand, unless it is no longer wanted."""

    def _obey(self, order: Order, now: float) -> None:
        """Carry out one of the kind's own orders."""

    def _names_changed(self, now: float) -> None:
        """Show the roster's present names, and none that is in `seats.removed`."""

    def _renamed(self, seat: Seat, now: float) -> None:
        """Tell whoever must know that a seat has a new name."""

    def _waits_for(self, absent: SavedSeat) -> bool:
        """Tell whether to remember a member who has not come back in time."""
        return absent.keep and absent.won > 0

    def _expendable(self) -> list[SavedSeat]:
        """Return those of the absent who go first when there are too many."""
        return list(self.seats.absent.values())

    def _forget(self, member: str) -> None:
        """Drop whatever the game has of a member who is neither seated nor waited for."""

    def _finish(self, now: float) -> None:
        """End whatever is under way, because the room is closing."""

    def _drop(self, seat: Seat, now: float, blameless: bool) -> None:
        """Handle a seat whose connection has ended. It is `blameless` if its gateway has gone."""
        self._hold(seat, now)

    def _make_way(self, join: Join, now: float) -> bool:
        """Free a seat for a join that has found the room full, if anyone should give theirs up."""
        if not self.seats.bots:
            return False
        last_bot = self.seats.bots[max(self.seats.bots)]
        self._hold(last_bot, now)
        return True

    def _others_known(self) -> Iterable[str]:
        """Return the members of whom the game has something, though they may never have sat."""
        return ()

    def _seats_to_save(self) -> Iterable[Seat]:
        return self.seats.by_id.values()

    # What a kind of room can use

    def _seat(self, seat: Seat, connection: ConnectionId, join: Join, now: float) -> None:
        self._effects.outputs += self.seats.take(seat, connection, join, now)

    def _hold(self, seat: Seat, now: float) -> None:
        self._withdraw(seat, now)
        self.seats.hold(seat, now)

    def _release(self, seat: Seat, now: float) -> None:
        if not self.seats.is_held(seat):
            self._withdraw(seat, now)
        self.seats.release(seat)

    def _dismiss(self, seat: Seat, reason: str, now: float) -> None:
        self._tell(seat, refusal("kicked", reason))
        self._release(seat, now)

    def _free(self, member: str, reason: str, now: float) -> None:
        """Take a member out of the room, with all that she has here."""
        if seat := self.seats.by_member.get(member):
            self._dismiss(seat, reason, now)
        self.seats.absent.pop(member, None)
        self._forget(member)
        self._effects.freed.append(member)

    def _review(self, members: Iterable[str]) -> None:
        """Forget those of these members who have no seat, and no claim to be waited for."""
        absent = self.seats.absent
        for member in list(members):
            if member in absent and not self._must_remember(absent[member]):
                del absent[member]
            if not self.knows(member):
                self._forget(member)
                self._effects.forgotten.append(member)

    def _tell(self, seat: Seat, message: Message) -> None:
        if seat.connection and not seat.join.bot:
            self._effects.outputs.append(Notice(seat.connection, message))

    def _broadcast(self, frame: Frame) -> None:
        self._effects.outputs.append(frame)
        self._save_within(_FRAMES_SAVED_WITHIN_S)

    def _crown(self, seat: Seat) -> None:
        seat.crowns += 1
        seat.won += 1
        self._effects.crowns.append(seat.member)
        self._save_within(0)

    def _record(
        self, result: Result, members: Sequence[str] = (), is_provisional: bool = False
    ) -> None:
        """Store a result. `members` are in the order of its standings."""
        listed = tuple(member if member in self.roster else "" for member in members)
        ending = Ending(result, listed if any(listed) else (), is_provisional)
        self._effects.results.append(ending)
        self._save_within(0)

    def _save_within(self, seconds: float) -> None:
        self._effects.save_within_s = min(self._effects.save_within_s, seconds)

    def _take_effects(self) -> Effects:
        if self.seats.vacated:
            self._review_vacated()
        if self._seat_changes != self.seats.changes:
            self._seat_changes = self.seats.changes
            self._save_within(_SEATS_SAVED_WITHIN_S)
        effects = self._effects
        self._effects = Effects()
        return effects

    # Seats

    def _come_or_go(self, sender: ConnectionId, action: Action, now: float) -> None:
        gateway, _ = sender
        match action:
            case Join():
                self._admit(sender, action, now)
            case Disconnect():
                if seat := self.seats.by_connection.get(sender):
                    self._drop(seat, now, blameless=False)
            case Leave():
                self._leave(sender, now)
            case Follow():
                self.followers.add(gateway)
                self._followers_changed(now)
            case Watched(by_anyone):
                if by_anyone:
                    self.watchers.add(gateway)
                else:
                    self.watchers.discard(gateway)
                self._watchers_changed(now)
            case Unfollow():
                self.watchers.discard(gateway)
                for seat in self.seats.at_gateway(gateway):
                    self._drop(seat, now, blameless=True)
                self.followers.discard(gateway)
                self._followers_changed(now)

    def _admit(self, connection: ConnectionId, join: Join, now: float) -> None:
        if join.repeated and connection in self.seats.by_connection:
            return
        seat = self.seats.by_connection.get(connection)
        if join.instead and seat and seat.member != join.member:
            self._leave(connection, now)
        self._make_room_and_join(connection, join, now)

    def _leave(self, connection: ConnectionId, now: float) -> None:
        self._release(self.seats.of(connection), now)
        self._effects.outputs.append(Notice(connection, Left()))

    def _make_room_and_join(self, connection: ConnectionId, join: Join, now: float) -> None:
        """Seat the connection, and try again for as long as someone makes way for it."""
        while True:
            try:
                self._join(connection, join, now)
                return
            except RefusedError as error:
                if error.refusal.code != "at_capacity" or not self._make_way(join, now):
                    raise

    def _release_name(self, name: str, now: float) -> None:
        member = self.seats.member_named(name)
        if member is None:
            raise MistakeError(self.roster.explain_absence(name))
        self._free(member, "The host has released your name.", now)

    def _must_remember(self, absent: SavedSeat) -> bool:
        if self._waits_for(absent):
            return True
        may_be_restored = self.seats.is_removed(self.roster.name_of(absent.member))
        return may_be_restored and (absent.won > 0 or self.roster.is_protected(absent.member))

    def _review_vacated(self) -> None:
        self._review(self.seats.vacated)
        self.seats.vacated.clear()
        while len(self.seats.absent) > MAX_ABSENT and (expendable := self._expendable()):
            least_used = least_deserving(expendable, merit=lambda seat: (seat.won, seat.played_s))
            del self.seats.absent[least_used.member]
            self._review([least_used.member])


def wrong_game(move: Move, game: str) -> RefusedError:
    """Return the refusal for a move that belongs to another game."""
    tag = cast(Struct, move).__struct_config__.tag
    return RefusedError("wrong_game", f"{quote(tag)} came, but this room plays {game}.")
