"""What every room does, whatever its game: take commands, keep the seats, return effects.

The runtime calls `handle`, `advance` and `obey`, and tells the room the time in each call. While a
call lasts, the room gathers what it wants sent and stored in one `Effects`, which the call returns.
A kind of room is a subclass, which provides the game.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import ClassVar, Generic, TypeVar, cast

from msgspec import Struct

from ..messages import Message
from ..mistakes import MistakeError
from ..names import name_key, plain_name
from ..quoting import quote
from ..results import Result
from . import checkpoints
from .all_time import AllTimeCrowns
from .checkpoints import Checkpoint
from .commands import (
    Action,
    ConnectionId,
    Disconnect,
    Follow,
    Join,
    Leave,
    Move,
    Rename,
    Unfollow,
    Watched,
)
from .config import RoomConfig, Rules
from .effects import Effects
from .locks import make_lock
from .notices import Joined, Left, RefusedError, RenameAnswer, refusal
from .orders import Order, Release, SetSecret
from .outputs import Frame, Notice
from .renaming import RenameLimit, check_is_unused, check_rename, follow_rename
from .seat import Seat
from .seats import Seats

RulesT = TypeVar("RulesT", bound=Rules)
SavedT = TypeVar("SavedT", bound=Struct)

# A crash loses at most this much of the seats and the positions, and no crown, result or order.
_SEATS_SAVED_WITHIN_S = 0.2
_FRAMES_SAVED_WITHIN_S = 1


class Room(ABC, Generic[RulesT, SavedT]):
    """A room has no clock and no I/O. It is told the time, and says when it is next `due`."""

    saved_as: ClassVar[str] = ""  # its kind's flag, if it has one

    def __init__(self, config: RoomConfig) -> None:
        self.config = config
        self.rules = cast(RulesT, config.rules)
        self.seats = Seats(config.rules)
        self.all_time = AllTimeCrowns()  # the runtime puts the stored ones here
        self.followers: set[str] = set()  # the gateways that have connections here
        self.watchers: set[str] = set()  # those of them with a connection that gets frames
        self._effects = Effects()
        self._rename_limit = RenameLimit()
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

    def obey(self, order: Order, now: float) -> Effects:
        """Carry out an order from the host, or raise MistakeError if it makes no sense now."""
        if isinstance(order, Release):
            self._release_name(order.name, now)
        elif isinstance(order, SetSecret):
            self._set_secret(order, now)
        else:
            self._obey(order, now)
        return self._take_effects()

    def remove_names(self, keys: frozenset[str], now: float) -> Effects:
        """Refuse these names from now on, and no others.

        Their crowns and secrets are kept, in case the host restores them.
        """
        self.seats.removed = keys
        for key in keys:
            if seat := self.seats.named(key):
                self._dismiss(seat, "The host has removed your name.", now)
                saved = seat.save()
                if seat.won or seat.lock or self.seats.kept.keeping.wants(saved):
                    self.seats.kept.add(saved)
        self._names_removed(now)
        return self._take_effects()

    def close(self, now: float) -> Effects:
        """Close the room for good, and give whatever is under way its result."""
        self._finish(now)
        return self._take_effects()

    def checkpoint(self) -> bytes:
        saved = Checkpoint(
            game=self.saved_as or self.config.game,
            generation=self.config.generation,
            seats=[seat.save() for seat in self._seats_to_save()],
            guests=self.seats.guests,
            play=self._save(),
            kept=self.seats.kept.all(),
            former_names=list(self.seats.former_names),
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

    def status(self) -> Struct | None:
        """Return what the list of rooms should say about this one's game."""
        return None

    def view(self, name: str, query: Mapping[str, str]) -> object:
        """Return one of the kind's `views`, or None if there is nothing by that name."""
        return None

    def _watchers_changed(self, now: float) -> None:
        """React to a change in `watchers`. This is for a room whose players get no frames."""

    def _advance(self, now: float) -> None:
        """Do whatever has fallen due."""

    def _obey(self, order: Order, now: float) -> None:
        """Carry out one of the kind's own orders."""

    def _names_removed(self, now: float) -> None:
        """Stop showing anyone who is in `seats.removed`."""

    def _check_new_name(self, name: str) -> None:
        """Raise RefusedError if the game has a reason why no seat may be renamed to this."""

    def _renamed(self, seat: Seat, old_key: str, now: float) -> None:
        """Move whatever the game has under a seat's old name, and show the new one."""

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

    def _tell(self, seat: Seat, message: Message) -> None:
        if seat.connection and not seat.join.bot:
            self._effects.outputs.append(Notice(seat.connection, message))

    def _broadcast(self, frame: Frame) -> None:
        self._effects.outputs.append(frame)
        self._save_within(_FRAMES_SAVED_WITHIN_S)

    def _crown(self, seat: Seat) -> None:
        seat.crowns += 1
        seat.won += 1
        name = plain_name(seat.name)
        self.all_time.add(name, 1)
        self._effects.crowns.append(name)
        self._save_within(0)

    def _record(self, result: Result) -> None:
        self._effects.results.append(result)
        self._save_within(0)

    def _save_within(self, seconds: float) -> None:
        self._effects.save_within_s = min(self._effects.save_within_s, seconds)

    def _take_effects(self) -> Effects:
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
            case Rename():
                self._rename(sender, action, now)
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
        join = follow_rename(self.seats, join, now)
        if join.instead:
            self._leave_for(connection, join, now)
        self._make_room_and_join(connection, join, now)

    def _leave(self, connection: ConnectionId, now: float) -> None:
        self._release(self.seats.of(connection), now)
        self._effects.outputs.append(Notice(connection, Left()))

    def _leave_for(self, connection: ConnectionId, join: Join, now: float) -> None:
        """Give the connection's seat up, if it can have the name that it now asks for."""
        seat = self.seats.by_connection.get(connection)
        if seat is None or join.name is None:
            return
        self.seats.check_claim(join.name, join, now)
        if self.seats.named(join.name) is not seat:
            self._leave(connection, now)

    def _make_room_and_join(self, connection: ConnectionId, join: Join, now: float) -> None:
        """Seat the connection, and try again for as long as someone makes way for it."""
        while True:
            try:
                self._join(connection, join, now)
                return
            except RefusedError as error:
                if error.refusal.code != "at_capacity" or not self._make_way(join, now):
                    raise

    def _rename(self, connection: ConnectionId, rename: Rename, now: float) -> None:
        outputs = self._effects.outputs
        try:
            seat = self.seats.of(connection)
            self._allow_rename(seat, rename, now)
        except RefusedError as error:
            outputs.append(Notice(connection, RenameAnswer(error.refusal)))
            return
        outputs.append(Notice(connection, RenameAnswer(Joined(seat.id, rename.name))))
        old_name = seat.name
        if rename.name != old_name:
            self.seats.rename(seat, rename)
            self._move_all_time_crowns(seat, old_name)
            self._renamed(seat, name_key(old_name), now)
            self._save_within(0)

    def _allow_rename(self, seat: Seat, rename: Rename, now: float) -> None:
        check_rename(seat, rename)
        if name_key(rename.name) != name_key(seat.name):
            self.seats.expire(now)
            check_is_unused(rename.name, seat, self.seats, self.all_time)
            self._check_new_name(rename.name)
        if rename.name != seat.name:
            self._rename_limit.count(seat.address, now)

    def _move_all_time_crowns(self, seat: Seat, old_name: str) -> None:
        """Move what this seat has won. What earlier owners of the name won stays with the name."""
        listed_as = plain_name(old_name)
        crowns = min(seat.won, self.all_time.of(listed_as))
        for name, change in (listed_as, -crowns), (plain_name(seat.name), crowns):
            self.all_time.add(name, change)
            self._effects.moved_crowns.append((name, change))

    def _set_secret(self, order: SetSecret, now: float) -> None:
        owner = self.seats.owner_of(order.name)
        if owner is None or (isinstance(owner, Seat) and owner.join.bot):
            raise MistakeError(f"Nobody has the name {quote(order.name)} here.")
        self.seats.amend(owner, make_lock(order.secret), owner.locker)
        if isinstance(owner, Seat) and owner.connection:
            self._tell(owner, refusal("kicked", "The host has given your name a new secret."))
            self._drop(owner, now, blameless=True)

    def _release_name(self, name: str, now: float) -> None:
        if seat := self.seats.named(name):
            self._dismiss(seat, "The host has released your name.", now)
        elif self.seats.kept.get(name):
            self.seats.kept.remove(name)
        else:
            raise MistakeError(f"Nobody has the name {quote(name)} here.")


def wrong_game(move: Move, game: str) -> RefusedError:
    """Return the refusal for a move that belongs to another game."""
    tag = cast(Struct, move).__struct_config__.tag
    return RefusedError("wrong_game", f"{quote(tag)} came, but this room plays {game}.")
