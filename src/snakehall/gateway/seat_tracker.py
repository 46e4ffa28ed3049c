"""What one connection has asked for and been given, so that it can be asked for again.

A secret is hashed together with a name, so the tracker keeps it as it came, for when the seat is
renamed. Only hashes leave it.
"""

from msgspec.structs import replace

from ..rooms.commands import Join, Rename
from ..rooms.locks import hash_secret
from ..rooms.notices import JOIN_REFUSALS, Joined, Left, Refusal, RenameAnswer
from .addresses import country_of

_MOST_UNANSWERED_RENAMES = 8


class SeatTracker:
    __slots__ = ("_asked", "_granted", "_new_names", "seat")

    def __init__(self) -> None:
        self.seat: Joined | None = None
        self._granted: Join | None = None  # the join that won the seat
        self._asked: Join | None = None  # one that may yet win one
        self._new_names: tuple[str, ...] = ()  # of the renames that have no answer, oldest first

    @property
    def has_asked(self) -> bool:
        """Tell whether the room may know of this connection, and so must be told when it goes."""
        return self._asked is not None or self._granted is not None

    def ask(self, join: Join, address: str) -> Join:
        """Remember a join, and return it for its room, with an address and a hashed secret."""
        self._asked = replace(join, address=address, country=country_of(address))
        return _with_hashes(self._asked)

    def ask_to_rename(self, name: str) -> Rename:
        """Remember a rename, and return it for its room, with the hashes of the seat's secret."""
        self._new_names = (*self._new_names, name)[-_MOST_UNANSWERED_RENAMES:]
        return self._latest_rename()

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
        self._new_names = self._new_names[1:]
        if isinstance(answer.message, Joined):
            self.seat = answer.message

    def repeat(self) -> list[Join | Rename]:
        """Return what asks again for the seat that the connection had, or had asked for."""
        join = self._join_for_seat()
        if join is None:
            self._new_names = ()
            return []
        if self.seat:
            self._asked = None
        join = replace(join, repeated=True)
        if not self._new_names:
            return [_with_hashes(join)]
        # The room may have saved the rename, though its answer never came.
        self._new_names = self._new_names[-1:]
        rename = self._latest_rename()
        return [_with_hashes(replace(join, renaming=rename)), rename]

    def _latest_rename(self) -> Rename:
        name = self._new_names[-1]
        join = self._join_for_seat()
        if join is None or not join.secret:
            return Rename(name)
        possible_names = (join.name or "", *self._new_names)
        proofs = tuple(hash_secret(each, join.secret) for each in possible_names)
        return Rename(name, hash_secret(name, join.secret), proofs)

    def _join_for_seat(self) -> Join | None:
        if self.seat and self._granted:
            return replace(self._granted, name=self.seat.name, renaming=None)
        return self._asked


def _with_hashes(join: Join) -> Join:
    if not join.secret:
        return replace(join, secret=None, renaming=None)
    renaming = None
    if join.renaming:
        new_name = join.renaming.name
        renaming = Rename(new_name, hash_secret(new_name, join.secret))
    return replace(join, secret=hash_secret(join.name or "", join.secret), renaming=renaming)
