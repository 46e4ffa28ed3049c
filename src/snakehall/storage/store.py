"""What the runtime keeps, wherever it is kept."""

import gzip
import hashlib
import time
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import groupby
from typing import NamedTuple, Protocol

import msgspec
from msgspec import Struct

from ..results import Placing
from ..rooms.effects import ReplayLines
from ..rooms.kinds import KINDS

# For each game. Rounds never come near it; two fast tic-tac-toe bots would.
MAX_RESULTS = 100_000
MAX_ALL_TIME_NAMES = 100_000  # for each room; those with the fewest crowns make way
ALL_TIME_ROWS = 10
REPLAY_PIECE_BYTES = 64 * 1024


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


def iso_time(seconds: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


class StoredReplay(NamedTuple):
    id: str
    written_at: float


class ReplayPiece(NamedTuple):
    id: str
    data: bytes  # one gzip member
    opens: bool  # whether it can start a file


# Replays are kept in pools, each with a budget. A pool is known by how its replays' ids start.
LISTED_POOL = ""


def replay_budgets(max_replay_bytes: int) -> dict[str, int]:
    """Return how many bytes each pool may hold. A pool of passing replays gets a quarter."""
    budgets = {LISTED_POOL: max_replay_bytes}
    for kind in KINDS:
        if kind.passing_replays:
            budgets[kind.passing_replays] = max_replay_bytes // 4
    return budgets


def pool_of(replay_id: str) -> str:
    for kind in KINDS:
        if kind.passing_replays and replay_id.startswith(kind.passing_replays):
            return kind.passing_replays
    return LISTED_POOL


def pack_replays(lines: Iterable[ReplayLines]) -> list[ReplayPiece]:
    pieces = []
    for id, group in groupby(lines, lambda each: each.id):
        run = list(group)
        text = msgspec.json.Encoder().encode_lines(m for each in run for m in each.messages)
        pieces.append(ReplayPiece(id, gzip.compress(text, 6, mtime=0), run[0].opens))
    return pieces


class Save(Struct):
    """What one room needs stored, all or nothing."""

    room: str
    checkpoint: bytes
    crowns: Counter[str]  # won since the last save
    records: list[Record]
    replays: list[ReplayPiece]
    urgent: bool  # it must be stored before anyone is told
    stale_replays: list[str] = []

    def absorb(self, later: "Save") -> None:
        self.checkpoint = later.checkpoint
        self.crowns.update(later.crowns)
        self.records += later.records
        del self.records[:-MAX_RESULTS]
        stale, unwritten = set(later.stale_replays), {piece.id for piece in self.replays}
        self.replays = [piece for piece in self.replays if piece.id not in stale] + later.replays
        self.stale_replays += stale - unwritten


def name_for(checkpoint: bytes) -> str:
    """By its content, so that setting one aside overwrites no other."""
    return hashlib.sha256(checkpoint).hexdigest()[:12]


class Claim(Struct, frozen=True):
    checkpoint: bytes | None


# Given the settings, the changes to make to them. None removes a key.
SettingsChange = Callable[[dict[str, str]], dict[str, str | None]]


class Store(Protocol):
    """Every method may raise StorageError."""

    async def claim(self, room: str) -> Claim | None:
        """The right to run a room, or None if that is someone else's."""

    async def settings(self) -> dict[str, str]:
        """What the host has changed from the admin page."""

    async def change_settings(self, change: SettingsChange) -> None:
        """Nobody else's change comes between the reading and the writing."""

    async def set_aside(self, room: str, checkpoint: bytes) -> str:
        """Keeps a checkpoint that could not be read, and says where."""

    async def all_time(self, room: str, rows: int) -> list[AllTime]:
        """Return the names with the most crowns, best first.

        Names that are tied are in order of code point, which is also the order of their UTF-8.
        """

    async def records(self, game: str) -> list[bytes]:
        """Each a Record as JSON, oldest first."""

    async def replay(self, id: str, start: int) -> bytes:
        """Up to REPLAY_PIECE_BYTES of one. There is nothing past its end, or if it is gone."""

    async def replays(self, start: int, most: int) -> tuple[int, list[StoredReplay]]:
        """How many there are, and some of them, newest first."""
