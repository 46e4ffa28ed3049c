"""What one connection has asked for and been given, so that it can be asked for again.

A join is repeated as it was first sent. A name that has changed since still finds its owner.
"""

from msgspec.structs import replace

from ..members.locks import prove
from ..members.names import MAX_LENGTH
from ..rooms.commands import Join, Rename
from ..rooms.notices import JOIN_REFUSALS, Joined, Left, Refusal, RenameAnswer
from .addresses import country_of


class SeatTracker:
    __slots__ = ("_asked", "_granted", "_renaming", "seat", "wished_name")

    def __init__(self) -> None:
        self.seat: Joined | None = None
        self.wished_name: str | None = None  # in the latest join
        self._granted: Join | None = None  # the join that won the seat
        self._asked: Join | None = None  # one that may yet win one
        self._renaming: Rename | None = None  # the latest, while it has no answer

    @property
    def has_asked(self) -> bool:
        """Tell whether the room may know of this connection, and so must be told when it goes."""
        return self._asked is not None or self._granted is not None

    def ask(self, join: Join, address: str) -> Join:
        """Remember a join, and return it for its room, with an address and with no secret."""
        self.wished_name = join.name and join.name[:MAX_LENGTH]
        self._asked = replace(
            join,
            secret=None,
            ticket="",
            proof=prove(join.name or "", join.secret, join.ticket) if join.secret else None,
            address=address,
            country=country_of(address),
        )
        return self._asked

    def ask_to_rename(self, rename: Rename) -> Rename:
        self._renaming = rename
        return rename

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

    def note_rename(self, answer: RenameAnswer) -> None:
        self._renaming = None
        if isinstance(answer.message, Joined):
            self.seat = answer.message

    def repeat(self) -> list[Join | Rename]:
        """Return what asks again for the seat that the connection had, or had asked for."""
        if self.seat and self._granted:
            self._asked = None
            join = _as_granted(self._granted, self.seat)
        elif self._asked:
            join = self._asked
        else:
            return []
        repeated = replace(join, repeated=True)
        return [repeated, self._renaming] if self._renaming else [repeated]


def _as_granted(join: Join, seat: Joined) -> Join:
    """Return a join that has worked. A guest asks for the name that was made up for it."""
    if join.proof:
        return replace(join, proof=replace(join.proof, has_worked=True))
    return replace(join, name=seat.name)
