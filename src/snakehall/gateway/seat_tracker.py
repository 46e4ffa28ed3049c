"""What one connection has asked for and been given, so that it can be asked for again."""

from msgspec.structs import replace

from ..rooms.commands import Join
from ..rooms.locks import hash_secret
from ..rooms.notices import JOIN_REFUSALS, Joined, Left, Refusal
from .addresses import country_of


class SeatTracker:
    __slots__ = ("_join", "_unanswered", "seat")

    def __init__(self) -> None:
        self.seat: Joined | None = None
        self._join: Join | None = None  # the one that won, or may yet win, a seat
        self._unanswered = False

    @property
    def has_asked(self) -> bool:
        return self._join is not None

    def ask(self, join: Join, address: str) -> Join:
        """The join as its room gets it."""
        secret = hash_secret(join.name or "", join.secret) if join.secret else None
        join = replace(join, secret=secret, address=address, country=country_of(address))
        if not self.seat:
            self._join = join
        self._unanswered = True
        return join

    def note(self, answer: Joined | Left | Refusal) -> None:
        if isinstance(answer, Left):
            self.seat = None
        elif isinstance(answer, Joined):
            self.seat, self._unanswered = answer, False
        elif answer.code in JOIN_REFUSALS:
            self.seat, self._unanswered = None, False

    def repeat(self) -> Join | None:
        """For a room that has forgotten the connection: what it had, or had asked for."""
        if self._join and (self.seat or self._unanswered):
            name = self.seat.name if self.seat else self._join.name
            return replace(self._join, name=name, repeated=True)
        return None
