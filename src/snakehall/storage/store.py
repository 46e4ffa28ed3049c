"""What the runtime keeps, wherever it is kept."""

import gzip
import hashlib
import time
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from itertools import groupby
from typing import NamedTuple, Protocol

import msgspec
from msgspec import Struct

from ..results import Placing
from ..rooms.effects import ReplayLines, ReplayPiece
from ..rooms.kinds import KINDS
from .lockers import PackedLocker

# This is for each game. Rounds never come near it, but two fast tic-tac-toe bots would.
MAX_RESULTS = 100_000
MAX_ALL_TIME_NAMES = 100_000  # for each room; those with the fewest crowns make way
REPLAY_PIECE_BYTES = 64 * 1024
_GZIP_LEVEL = 6  # the highest levels are much slower, and gain little


class StorageError(Exception):
    """The disk or Redis has failed."""


class Record(Struct, frozen=True, omit_defaults=True):
    """The record of a finished round or tic-tac-toe game. A round's id is also its replay's."""

    id: str
    room: str
    game: str
    ended_at: str
    standings: tuple[Placing, ...]
    members: tuple[str, ...] = ()  # whose each placing is, so that it can show her present name
    is_provisional: bool = False  # a later record with the same id replaces it


class AllTime(Struct, frozen=True):
    name: str
    crowns: int


def iso_time(seconds: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


class StoredReplay(NamedTuple):
    id: str
    written_at: float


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


def pack_replays(replays: Collection[ReplayLines | ReplayPiece]) -> list[ReplayPiece]:
    """Compress each run of lines that belong to one replay into one piece."""
    pieces = [each for each in replays if isinstance(each, ReplayPiece)]
    lines = (each for each in replays if isinstance(each, ReplayLines))
    for id, group in groupby(lines, key=lambda each: each.id):
        run = list(group)
        messages = [message for each in run for message in each.messages]
        text = msgspec.json.Encoder().encode_lines(messages)
        data = gzip.compress(text, _GZIP_LEVEL, mtime=0)
        pieces.append(ReplayPiece(id, data, run[0].opens))
    return pieces


class Save(Struct):
    """A save is what one room needs stored. All of it is stored, or none."""

    room: str
    checkpoint: bytes
    crowns: Counter[
        str
    ]  # won since the last save; those that move between rows are negative in one
    records: list[Record]
    replays: list[ReplayPiece]
    urgent: bool  # it must be stored before anyone is told
    stale_replays: list[str] = []

    def absorb(self, later: "Save") -> None:
        """Add a later save of the same room to this one."""
        self.checkpoint = later.checkpoint
        self.crowns.update(later.crowns)
        self.records += later.records
        del self.records[:-MAX_RESULTS]

        # A replay that goes stale before it is written need be neither written nor deleted.
        stale = set(later.stale_replays)
        unwritten = {piece.id for piece in self.replays}
        self.replays = [piece for piece in self.replays if piece.id not in stale]
        self.replays += later.replays
        self.stale_replays += stale - unwritten


def name_for(checkpoint: bytes) -> str:
    """Name a checkpoint by its content, so that setting one aside overwrites no other."""
    return hashlib.sha256(checkpoint).hexdigest()[:12]


class Claim(Struct, frozen=True):
    """The right to run a room, with its checkpoint if it has one, and its all-time crowns."""

    checkpoint: bytes | None
    crowns: list[tuple[str, int]] = []


class MemberNews(NamedTuple):
    version: int  # it grows by one with each write
    members: dict[str, bytes]  # by id; one that has been forgotten is empty
    is_everyone: bool  # or else these are only the members that have changed


class MemberWrite(NamedTuple):
    read_at: int  # the version from which it was decided
    members: dict[str, bytes]  # by id; an empty one is to be forgotten
    new_ids: Collection[str] = ()
    as_owner_of: str = ""  # a room that the writer must still be running
    is_news: bool = False  # whether other nodes must hear of it at once


# A function that is given the settings, and returns the changes to make. None removes a key.
SettingsChange = Callable[[dict[str, str]], dict[str, str | None]]
# A function that is given a locker's versions if it has any. It returns what to store, or None to
# leave the locker as it is.
LockerChange = Callable[[bytes | None], PackedLocker | None]


class Store(Protocol):
    """A store is SQLite or Redis. Every method may raise StorageError."""

    async def claim(self, room: str) -> Claim | None:
        """Claim the right to run a room. Return None if that is someone else's."""

    async def settings(self) -> dict[str, str]:
        """Return what the host has changed from the admin page."""

    async def change_settings(self, change: SettingsChange) -> None:
        """Read the settings and change them, with nobody else's change in between."""

    async def set_aside(self, room: str, checkpoint: bytes) -> str:
        """Keep a checkpoint that could not be read, and say where it is."""

    async def all_time(self, room: str, rows: int, also: Collection[str] = ()) -> dict[str, int]:
        """Return the crowns of the best rows, and of those in `also` that have any.

        Of rows that are tied, the first in order of code point are the best.
        """

    async def member_news(self, since: int | None) -> MemberNews:
        """Return the members that have changed since a version, or else everyone."""

    async def write_members(self, write: MemberWrite) -> bool:
        """Change members, all or none. Return False if someone else has written meanwhile.

        The change is stored no later than any save or locker that follows it.
        """

    async def flush_members(self) -> None:
        """Store what has been written now, if the store can."""

    async def put_members_back(self, version: int, members: dict[str, bytes]) -> None:
        """Give a store that has gone back to before this version the members that it has lost."""

    async def records(self, game: str) -> list[bytes]:
        """Return each of a game's records as JSON, oldest first."""

    async def replay(self, id: str, start: int) -> bytes:
        """Return up to REPLAY_PIECE_BYTES of a replay: none past its end, or if it is gone."""

    async def replays(self, start: int, most: int) -> tuple[int, list[StoredReplay]]:
        """Return how many listed replays there are, and a page of them, newest first."""

    async def locker(self, room: str, id: str) -> bytes | None:
        """Return a locker's versions, if anything has been saved in it."""

    async def locker_labels(self, room: str) -> dict[str, bytes]:
        """Return the label of each of a room's lockers, by its id."""

    async def change_locker(self, room: str, id: str, change: LockerChange) -> None:
        """Read a locker, change it and commit it, with nobody else's change in between."""

    async def delete_lockers(self, room: str, ids: list[str]) -> None:
        """Delete these lockers for good."""

    async def document(self, room: str, key: str) -> bytes | None:
        """Return one of the things that a room keeps beside its checkpoint, such as an entry."""

    async def documents(self, room: str, keys: Collection[str]) -> dict[str, bytes]:
        """Return those of these documents that are stored, all in one reading."""

    async def document_keys(self, room: str, prefix: str = "") -> list[str]:
        """Return those keys of a room's documents that start in this way."""

    async def write_documents(self, room: str, documents: Mapping[str, bytes | None]) -> None:
        """Commit these documents, all or none. None deletes one."""

    async def checkpoint(self, room: str) -> bytes | None:
        """Return a room's checkpoint as it was last stored, without claiming the room."""

    async def delete_checkpoint(self, room: str) -> None:
        """Delete the checkpoint of a room that is closed."""
