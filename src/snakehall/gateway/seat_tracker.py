"""What one connection has asked for and been given, so that it can be asked for again."""

from msgspec.structs import replace

from ..rooms.commands import Join
from ..rooms.locks import hash_secret
from ..rooms.notices import JOIN_REFUSALS, Joined, Left, Refusal
from .addresses import country_of


class SeatTracker:
    __slots__ = ("_asked", "_granted", "seat")

    def __init__(self) -> None:
        self.seat: Joined | None = None
        self._granted: Join | None = None  # the join that won the seat
        self._asked: Join | None = None  # one that may yet win one

    @property
    def has_asked(self) -> bool:
        """Tell whether the room may know of this connection, and so must be told when it goes."""
        return self._asked is not None or self._granted is not None

    def ask(self, join: Join, address: str) -> Join:
        """Remember a join, and return it for its room, with an address and a hashed secret."""
        secret = hash_secret(join.name or "", join.secret) if join.secret else None
        self._asked = replace(join, secret=secret, address=address, country=country_of(address))
        return self._asked

    def note(self, answer: Joined | Left | Refusal) -> None:
        """Follow what the client is told about its seat."""
        if isinstance(answer, Left):
            self.seat = None
        elif isinstance(answer, Joined):
            self.seat = answer
            if self._asked:
                self._granted = self._asked
            self._asked = None
        elif answer.code in JOIN_REFUSALS:
            keeps_old_seat = self._asked is not None and self._asked.instead
            if not keeps_old_seat:
                self.seat = None
            # Another join may be on its way, so the room must still be told of a disconnection.
            if not self._granted:
                self._granted = self._asked
            self._asked = None

    def repeat(self) -> Join | None:
        """Return a join for the seat that the connection had or had asked for, if there is one."""
        if self.seat and self._granted:
            self._asked = None
            return replace(self._granted, name=self.seat.name, repeated=True)
        if self._asked:
            return replace(self._asked, repeated=True)
        return None
