"""The store of one machine: SQLite, on threads of its own so that the game never waits for it."""

import asyncio
import json
import sqlite3
from collections.abc import Callable, Collection, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from .privacy import write_privately
from .replay_folder import ReplayFolder
from .store import (
    LISTED_POOL,
    MAX_ALL_TIME_NAMES,
    MAX_RESULTS,
    Claim,
    LockerChange,
    MemberNews,
    MemberWrite,
    Record,
    Save,
    SettingsChange,
    StorageError,
    StoredReplay,
    name_for,
    pool_of,
    replay_budgets,
)

T = TypeVar("T")

FILE = "snakehall.db"
# Each of these takes the schema from one version to the next, starting with an empty database.
_MIGRATIONS = (
    """
    CREATE TABLE checkpoints (room TEXT PRIMARY KEY, data BLOB NOT NULL);
    CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE crowns (room TEXT, name TEXT, crowns INTEGER NOT NULL, PRIMARY KEY (room, name));
    CREATE INDEX best_first ON crowns (room, crowns DESC, name);
    CREATE TABLE results (
        game TEXT, number INTEGER, record TEXT NOT NULL, PRIMARY KEY (game, number)
    );
    """,
    """
    CREATE TABLE lockers (
        room TEXT, id TEXT, label BLOB NOT NULL, versions BLOB NOT NULL, PRIMARY KEY (room, id)
    );
    """,
    "CREATE TABLE members (id TEXT PRIMARY KEY, member BLOB NOT NULL);",
    "CREATE TABLE documents (room TEXT, key TEXT, data BLOB NOT NULL, PRIMARY KEY (room, key));",
)
VERSION = len(_MIGRATIONS)
_LAST_CHARACTER = "\U0010ffff"


def schema_version(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def open_database(folder: Path) -> sqlite3.Connection:
    database = sqlite3.connect(folder / FILE, check_same_thread=False)
    database.execute("PRAGMA journal_mode = WAL")
    database.execute("PRAGMA synchronous = FULL")  # NORMAL could lose a commit with the battery
    database.execute("PRAGMA fullfsync = ON")  # as could macOS's ordinary fsync
    for version in range(schema_version(database), VERSION):
        migration = _MIGRATIONS[version]
        database.executescript(f"BEGIN; {migration} PRAGMA user_version = {version + 1}; COMMIT;")
    return database


def _versions_of(database: sqlite3.Connection, room: str, id: str) -> bytes | None:
    query = "SELECT versions FROM lockers WHERE room = ? AND id = ?"
    rows = database.execute(query, (room, id)).fetchall()
    return bytes(rows[0][0]) if rows else None


async def _run(thread: ThreadPoolExecutor, work: Callable[[], T]) -> T:
    try:
        return await asyncio.get_running_loop().run_in_executor(thread, work)
    except (sqlite3.Error, OSError) as error:
        raise StorageError(str(error)) from error


class SqliteStore:
    """Commits have one thread and long reads another, so no reader holds up a crown.

    Only this process changes members, so a change needs no wait. It goes into whichever transaction
    comes next. So a join costs the disk nothing of its own, and works even when the disk does not.
    """

    def __init__(self, folder: Path, max_replay_bytes: int) -> None:
        self._folder = folder
        self._pools = {
            pool: ReplayFolder(folder / "replays" / pool.removesuffix("-"), budget)
            for pool, budget in replay_budgets(max_replay_bytes).items()
        }
        self._writer = ThreadPoolExecutor(max_workers=1, thread_name_prefix="writer")
        self._reader = ThreadPoolExecutor(max_workers=1, thread_name_prefix="reader")
        self._database = open_database(folder)  # used only on the writer's thread
        self._reading = open_database(folder)  # used only on the reader's thread
        self._member_version = 0
        self._unwritten: dict[str, bytes] = {}  # members
        self._never_written: set[str] = set()  # those of them that no transaction has been given

    def close(self) -> None:
        self._reader.submit(self._reading.close)
        self._reader.shutdown()
        self._writer.submit(self._database.close)
        self._writer.shutdown()

    async def commit(self, saves: Iterable[Save]) -> None:
        await self._with_members(lambda members: self._write(list(saves), members))
        for folder in self._pools.values():
            if folder.untidy:
                self._reader.submit(folder.tidy)

    async def claim(self, room: str) -> Claim:
        def read() -> Claim:
            query = "SELECT CAST(data AS BLOB) FROM checkpoints WHERE room = ?"
            row = self._database.execute(query, (room,)).fetchone()
            query = "SELECT name, crowns FROM crowns WHERE room = ?"
            crowns = self._database.execute(query, (room,)).fetchall()
            return Claim(row[0] if row else None, crowns)

        return await _run(self._writer, read)

    async def settings(self) -> dict[str, str]:
        return await _run(self._writer, self._settings)

    async def change_settings(self, change: SettingsChange) -> None:
        def write() -> None:
            with self._database as database:
                changes = change(self._settings())
                for key, value in changes.items():
                    database.execute("DELETE FROM settings WHERE key = ?", (key,))
                    if value is not None:
                        database.execute("INSERT INTO settings VALUES (?, ?)", (key, value))

        await _run(self._writer, write)

    async def set_aside(self, room: str, checkpoint: bytes) -> str:
        path = self._folder / f"unreadable-{room}-{name_for(checkpoint)}.checkpoint"
        await _run(self._writer, lambda: write_privately(path, checkpoint))
        return str(path)

    async def all_time(self, room: str, rows: int, also: Collection[str] = ()) -> dict[str, int]:
        query = """
            SELECT * FROM (
                SELECT name, crowns FROM crowns WHERE room = ? ORDER BY crowns DESC, name LIMIT ?
            )
            UNION ALL
            SELECT name, crowns FROM crowns
            WHERE room = ? AND name IN (SELECT value FROM json_each(?))
        """
        return dict(await self._read(query, room, rows, room, msgspec.json.encode(also).decode()))

    async def member_news(self, since: int | None) -> MemberNews:
        if since is not None:
            return MemberNews(self._member_version, {}, is_everyone=False)
        everyone = dict(await self._read("SELECT id, member FROM members"))
        return MemberNews(self._member_version, everyone | self._unwritten, is_everyone=True)

    async def write_members(self, write: MemberWrite) -> bool:
        self._member_version += 1
        for id, member in write.members.items():
            if id in write.new_ids:
                self._never_written.add(id)
            if member or id not in self._never_written:
                self._unwritten[id] = member
            else:
                self._never_written.remove(id)
                del self._unwritten[id]
        return True

    async def flush_members(self) -> None:
        with suppress(StorageError):  # they wait for the next commit, which reports the fault
            await self.commit([])

    async def put_members_back(self, version: int, members: dict[str, bytes]) -> None:
        raise AssertionError("a database never goes back while it is open")

    async def records(self, game: str) -> list[bytes]:
        query = "SELECT CAST(record AS BLOB) FROM results WHERE game = ? ORDER BY number"
        rows = await self._read(query, game)
        return [record for (record,) in rows]

    async def replay(self, id: str, start: int) -> bytes:
        return await _run(self._reader, lambda: self._folder_of(id).read(id, start))

    async def replays(self, start: int, most: int) -> tuple[int, list[StoredReplay]]:
        listed = await _run(self._reader, self._pools[LISTED_POOL].listing)
        return len(listed), listed[start : start + most]

    async def locker(self, room: str, id: str) -> bytes | None:
        return await _run(self._reader, lambda: _versions_of(self._reading, room, id))

    async def locker_labels(self, room: str) -> dict[str, bytes]:
        return dict(await self._read("SELECT id, label FROM lockers WHERE room = ?", room))

    async def change_locker(self, room: str, id: str, change: LockerChange) -> None:
        def write(members: dict[str, bytes]) -> None:
            with self._database as database:
                self._write_members(members)
                if packed := change(_versions_of(database, room, id)):
                    row = (room, id, *packed)
                    database.execute("INSERT OR REPLACE INTO lockers VALUES (?, ?, ?, ?)", row)

        await self._with_members(write)

    async def delete_lockers(self, room: str, ids: list[str]) -> None:
        def write() -> None:
            with self._database as database:
                keys = [(room, id) for id in ids]
                database.executemany("DELETE FROM lockers WHERE room = ? AND id = ?", keys)

        await _run(self._writer, write)

    async def document(self, room: str, key: str) -> bytes | None:
        rows = await self._read("SELECT data FROM documents WHERE room = ? AND key = ?", room, key)
        return rows[0][0] if rows else None

    async def documents(self, room: str, keys: Collection[str]) -> dict[str, bytes]:
        query = (
            "SELECT key, data FROM documents "
            "WHERE room = ? AND key IN (SELECT value FROM json_each(?))"
        )
        return dict(await self._read(query, room, json.dumps(list(keys))))

    async def document_keys(self, room: str, prefix: str = "") -> list[str]:
        query = "SELECT key FROM documents WHERE room = ? AND key BETWEEN ? AND ?"
        rows = await self._read(query, room, prefix, prefix + _LAST_CHARACTER)
        return [key for (key,) in rows]

    async def write_documents(self, room: str, documents: Mapping[str, bytes | None]) -> None:
        def write(members: dict[str, bytes]) -> None:
            with self._database as database:
                self._write_members(members)
                for key, data in documents.items():
                    query = "DELETE FROM documents WHERE room = ? AND key = ?"
                    database.execute(query, (room, key))
                    if data is not None:
                        query = "INSERT INTO documents VALUES (?, ?, ?)"
                        database.execute(query, (room, key, data))

        await self._with_members(write)

    async def checkpoint(self, room: str) -> bytes | None:
        rows = await self._read("SELECT CAST(data AS BLOB) FROM checkpoints WHERE room = ?", room)
        return rows[0][0] if rows else None

    async def delete_checkpoint(self, room: str) -> None:
        def write() -> None:
            with self._database as database:
                database.execute("DELETE FROM checkpoints WHERE room = ?", (room,))

        await _run(self._writer, write)

    async def _with_members(self, write: Callable[[dict[str, bytes]], None]) -> None:
        """Run a transaction that is given the members which are still to be written."""
        members = dict(self._unwritten)
        self._never_written.clear()
        await _run(self._writer, lambda: write(members))
        for id, member in members.items():
            if self._unwritten.get(id) == member:
                del self._unwritten[id]

    def _write_members(self, members: dict[str, bytes]) -> None:
        for id, member in members.items():
            if member:
                self._database.execute("INSERT OR REPLACE INTO members VALUES (?, ?)", (id, member))
            else:
                self._database.execute("DELETE FROM members WHERE id = ?", (id,))

    async def _read(self, query: str, *values: object) -> list[Any]:
        return await _run(self._reader, lambda: self._reading.execute(query, values).fetchall())

    def _settings(self) -> dict[str, str]:
        return dict(self._database.execute("SELECT key, value FROM settings").fetchall())

    def _write(self, saves: list[Save], members: dict[str, bytes]) -> None:
        """Write the replays and then the rows. If the rows fail, the replays are taken back."""
        pieces = [piece for save in saves for piece in save.replays]
        with ExitStack() as appending:
            for pool, folder in self._pools.items():
                own_pieces = [piece for piece in pieces if pool_of(piece.id) == pool]
                appending.enter_context(folder.appending(own_pieces))
            self._write_rows(saves, members)
        for save in saves:
            for id in save.stale_replays:
                self._folder_of(id).delete(id)

    def _folder_of(self, id: str) -> ReplayFolder:
        return self._pools[pool_of(id)]

    def _write_rows(self, saves: list[Save], members: dict[str, bytes]) -> None:
        with self._database as database:
            self._write_members(members)
            for save in saves:
                database.execute(
                    "INSERT OR REPLACE INTO checkpoints VALUES (?, ?)", (save.room, save.checkpoint)
                )
                if save.crowns:
                    self._add_crowns(save)
                for game in {record.game for record in save.records}:
                    records = [record for record in save.records if record.game == game]
                    self._append_records(game, records)

    def _add_crowns(self, save: Save) -> None:
        self._database.executemany(
            "INSERT INTO crowns VALUES (?, ?, ?) "
            "ON CONFLICT (room, name) DO UPDATE SET crowns = crowns + excluded.crowns",
            [(save.room, name, crowns) for name, crowns in save.crowns.items()],
        )
        self._database.execute("DELETE FROM crowns WHERE room = ? AND crowns <= 0", (save.room,))
        # Forget every name that ranks below the cap. LIMIT -1 means no limit.
        self._database.execute(
            "DELETE FROM crowns WHERE rowid IN (SELECT rowid FROM crowns WHERE room = ? "
            "ORDER BY crowns DESC, name LIMIT -1 OFFSET ?)",
            (save.room, MAX_ALL_TIME_NAMES),
        )

    def _append_records(self, game: str, records: list[Record]) -> None:
        database = self._database
        query = "SELECT coalesce(max(number), 0) FROM results WHERE game = ?"
        (newest,) = database.execute(query, (game,)).fetchone()
        rows = [
            (game, number, msgspec.json.encode(record).decode())
            for number, record in enumerate(records, newest + 1)
        ]
        database.executemany("INSERT INTO results VALUES (?, ?, ?)", rows)
        last_to_forget = newest + len(records) - MAX_RESULTS
        database.execute(
            "DELETE FROM results WHERE game = ? AND number <= ?", (game, last_to_forget)
        )
