"""One seat: what is saved of it, and what belongs to its present connection."""

from msgspec import Struct

from .checkpoints import SavedSeat
from .commands import ConnectionId, Join


class Seat(Struct, eq=False):
    id: int
    name: str
    lock: bytes | None = None
    crowns: int = 0
    country: str | None = None
    keep: bool = False
    won: int = 0  # all the crowns that it has won, since each round zeroes `crowns`
    played_s: float = 0
    address: str = ""
    locker: str = ""
    # The rest belongs to the present connection, and is not saved.
    join: Join = Join()
    connection: ConnectionId | None = None
    taken_at: float = 0

    @classmethod
    def restore(cls, saved: SavedSeat) -> "Seat":
        return cls(
            id=saved.id,
            name=saved.name,
            lock=saved.lock,
            crowns=saved.crowns,
            country=saved.country,
            keep=saved.keep,
            won=saved.won,
            played_s=saved.played_s,
            address=saved.address,
            locker=saved.locker,
        )

    def save(self) -> SavedSeat:
        return SavedSeat(
            id=self.id,
            name=self.name,
            lock=self.lock,
            crowns=self.crowns,
            country=self.country,
            keep=self.keep,
            won=self.won,
            played_s=self.played_s,
            address=self.address,
            locker=self.locker,
        )
