"""One seat: what is saved of it, and what belongs to its present connection."""

from msgspec import Struct

from .checkpoints import SavedSeat
from .commands import ConnectionId, Join


class Seat(Struct, eq=False):
    id: int
    member: str  # her id in the roster, or the name of a house bot or a guest
    name: str  # the roster's, which is kept here too because every frame shows it
    is_a_members: bool = True
    crowns: int = 0
    country: str | None = None
    keep: bool = False
    won: int = 0  # all the crowns that it has won, since each round zeroes `crowns`
    played_s: float = 0
    address: str = ""
    # The rest belongs to the present connection, and is not saved.
    join: Join = Join()
    connection: ConnectionId | None = None
    taken_at: float = 0

    @classmethod
    def restore(cls, saved: SavedSeat, name: str) -> "Seat":
        return cls(
            id=saved.id,
            member=saved.member,
            name=name,
            is_a_members=saved.is_a_members,
            crowns=saved.crowns,
            country=saved.country,
            keep=saved.keep,
            won=saved.won,
            played_s=saved.played_s,
            address=saved.address,
        )

    def save(self) -> SavedSeat:
        return SavedSeat(
            id=self.id,
            member=self.member,
            is_a_members=self.is_a_members,
            crowns=self.crowns,
            country=self.country,
            keep=self.keep,
            won=self.won,
            played_s=self.played_s,
            address=self.address,
        )
