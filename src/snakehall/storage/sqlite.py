"""The store of one machine: SQLite, on a thread of its own so that the game never waits for it."""

import asyncio
import sqlite3
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from .replay_folder import ReplayFolder
from .store import (
    ALL_TIME_ROWS,
    MAX_ALL_TIME_NAMES,
    MAX_RESULTS,
    AllTime,
    Claim,
    Record,
    Save,
    StorageError,
)

T = TypeVar("T")

VERSION = 1
FILE = "snakehall.db"
_SCHEMA = f"""
BEGIN;
CREATE TABLE checkpoints (room TEXT PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE crowns (room TEXT, name TEXT, crowns INTEGER NOT NULL, PRIMARY KEY (room, name));
CREATE INDEX best_first ON crowns (room, crowns DESC, name);
CREATE TABLE results (game TEXT, number INTEGER, record TEXT NOT NULL, PRIMARY KEY (game, number));
PRAGMA user_version = {VERSION};
COMMIT;
"""


def schema_version(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def open_database(folder: Path) -> sqlite3.Connection:
    database = sqlite3.connect(folder / FILE, check_same_thread=False)
    database.execute("PRAGMA journal_mode = WAL")
    database.execute("PRAGMA synchronous = FULL")  # NORMAL could lose a commit with the battery
    database.execute("PRAGMA fullfsync = ON")  # as could macOS's ordinary fsync
    if schema_version(database) == 0:
        database.executescript(_SCHEMA)
    return database


class SqliteStore:
    def __init__(self, folder: Path, max_replay_bytes: int) -> None:
        self._database = open_database(folder)
        self._replays = ReplayFolder(folder / "replays", max_replay_bytes)
        self._thread = ThreadPoolExecutor(1, "storage")

    def close(self) -> None:
        self._thread.submit(self._database.close)
        self._thread.shutdown()

    async def commit(self, saves: Iterable[Save]) -> None:
        await self._run(lambda: self._write(list(saves)))

    async def claim(self, room: str) -> Claim:
        rows = await self._query("SELECT data FROM checkpoints WHERE room = ?", room)
        return Claim(rows[0][0] if rows else None)

    async def settings(self) -> dict[str, str]:
        return dict(await self._query("SELECT key, value FROM settings"))

    async def change_setting(self, key: str, value: str | None) -> None:
        if value is None:
            await self._query("DELETE FROM settings WHERE key = ?", key)
        else:
            await self._query("INSERT OR REPLACE INTO settings VALUES (?, ?)", key, value)

    async def all_time(self, room: str) -> list[AllTime]:
        query = "SELECT name, crowns FROM crowns WHERE room = ? ORDER BY crowns DESC, name LIMIT ?"
        return [AllTime(*row) for row in await self._query(query, room, ALL_TIME_ROWS)]

    async def records(self, game: str) -> list[bytes]:
        query = "SELECT CAST(record AS BLOB) FROM results WHERE game = ? ORDER BY number"
        return [record for (record,) in await self._query(query, game)]

    async def replay(self, id: str) -> bytes | None:
        return await self._run(lambda: self._replays.read(id))

    async def replay_ids(self) -> list[str]:
        return await self._run(self._replays.ids)

    async def _query(self, query: str, *values: object) -> list[Any]:
        def run() -> list[Any]:
            with self._database:
                return self._database.execute(query, values).fetchall()

        return await self._run(run)

    async def _run(self, work: Callable[[], T]) -> T:
        try:
            return await asyncio.get_running_loop().run_in_executor(self._thread, work)
        except (sqlite3.Error, OSError) as error:
            raise StorageError(str(error)) from error

    def _write(self, saves: list[Save]) -> None:
        pieces = (piece for save in saves for piece in save.replays)
        with self._replays.appending(pieces), self._database as database:
            for save in saves:
                database.execute(
                    "INSERT OR REPLACE INTO checkpoints VALUES (?, ?)", (save.room, save.checkpoint)
                )
                if save.crowns:
                    self._add_crowns(save)
                for game in {record.game for record in save.records}:
                    self._append_records(game, [r for r in save.records if r.game == game])

    def _add_crowns(self, save: Save) -> None:
        self._database.executemany(
            "INSERT INTO crowns VALUES (?, ?, ?) "
            "ON CONFLICT (room, name) DO UPDATE SET crowns = crowns + excluded.crowns",
            [(save.room, name, crowns) for name, crowns in save.crowns.items()],
        )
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
        database.execute(
            "DELETE FROM results WHERE game = ? AND number <= ?", (game, rows[-1][1] - MAX_RESULTS)
        )
