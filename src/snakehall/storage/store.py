"""What a hall keeps, wherever it is kept."""

from collections import Counter
from typing import Protocol

from msgspec import Struct

from ..rooms.results import Placing

# For each game. Rounds never come near it; two fast tic-tac-toe bots would.
MAX_RESULTS = 100_000
MAX_ALL_TIME_NAMES = 100_000  # for each room; those with the fewest crowns make way
ALL_TIME_ROWS = 10


class StorageError(Exception):
    pass


class Record(Struct, frozen=True):
    """A finished round or tic-tac-toe game. A round's id is also its replay's."""

    id: str
    room: str
    game: str
    ended_at: str
    standings: tuple[Placing, ...]


class AllTime(Struct, frozen=True):
    name: str
    crowns: int


class Save(Struct):
    """What one room needs stored, all or nothing."""

    room: str
    checkpoint: bytes
    crowns: Counter[str]  # won since the last save
    records: list[Record]
    replays: list[tuple[str, bytes, bool]]  # id, the next piece, and whether it can open a file
    urgent: bool  # it must be stored before anyone is told

    def absorb(self, later: "Save") -> None:
        self.checkpoint = later.checkpoint
        self.crowns.update(later.crowns)
        self.records += later.records
        del self.records[:-MAX_RESULTS]
        self.replays += later.replays


class Claim(Struct, frozen=True):
    checkpoint: bytes | None


class Store(Protocol):
    """Every method may raise StorageError."""

    async def claim(self, room: str) -> Claim | None:
        """The right to run a room, or None if that is someone else's."""

    async def settings(self) -> dict[str, str]:
        """What the host has changed from the admin page."""

    async def change_setting(self, key: str, value: str | None) -> None: ...

    async def all_time(self, room: str) -> list[AllTime]: ...

    async def records(self, game: str) -> list[bytes]:
        """Each a Record as JSON, oldest first."""

    async def replay(self, id: str) -> bytes | None: ...

    async def replay_ids(self) -> list[str]:
        """Newest first."""
