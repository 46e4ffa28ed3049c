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
        return bool(self._asked or self._granted)

    def ask(self, join: Join, address: str) -> Join:
        """The join as its room gets it."""
        secret = hash_secret(join.name or "", join.secret) if join.secret else None
        self._asked = replace(join, secret=secret, address=address, country=country_of(address))
        return self._asked

    def note(self, answer: Joined | Left | Refusal) -> None:
        if isinstance(answer, Left):
            self.seat = None
        elif isinstance(answer, Joined):
            self.seat, self._granted, self._asked = answer, self._asked or self._granted, None
        elif answer.code in JOIN_REFUSALS:
            if not (self._asked and self._asked.instead):
                self.seat = None
            # Another join may be on its way, so the room must still be told of a disconnection.
            self._granted, self._asked = self._granted or self._asked, None

    def repeat(self) -> Join | None:
        """For a room that has forgotten the connection: what it had, or had asked for."""
        if self.seat and self._granted:
            self._asked = None
            return replace(self._granted, name=self.seat.name, repeated=True)
        return self._asked and replace(self._asked, repeated=True)
