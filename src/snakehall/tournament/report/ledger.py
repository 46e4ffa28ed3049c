"""All that a marking report knows, in one SQLite file in its folder.

Each change is one transaction, so a command that is killed loses no finished mark.
The report's other files are made from this, and can be made again.
"""

import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, get_origin

import msgspec
from msgspec import Struct

from ...mistakes import MistakeError
from ...wording.quoting import printable
from ..exam import Test
from ..mark import Mark
from .of_pupil import Row

FILE_NAME = ".snakehall-marks"
_VERSION = 1
_SCHEMA = f"""
BEGIN;
CREATE TABLE shown (test BLOB NOT NULL);
CREATE TABLE pupils (
    number INTEGER PRIMARY KEY, test BLOB NOT NULL, entry BLOB NOT NULL, page BLOB
);
CREATE TABLE marks (test BLOB, digest TEXT, mark BLOB NOT NULL, PRIMARY KEY (test, digest));
PRAGMA user_version = {_VERSION};
COMMIT;
"""


class Entry(Struct):
    """One pupil under one test."""

    row: Row
    note: str = ""  # it is put before the row's problem
    work: str = ""  # a digest of all that her row and her page were made from, if she has a mark
    feedback_path: str = ""
    earlier_mark: float | None = None  # her last, under any test
    similar_to: str = ""
    number: int | None = None  # it has one once it is stored

    @property
    def name(self) -> str:
        return str(self.row["name"])

    @property
    def id(self) -> str:
        return str(self.row["id"])

    @property
    def file(self) -> str:
        return str(self.row["file"])

    @property
    def has_mark(self) -> bool:
        return self.row["mark"] is not None


class Ledger:
    def __init__(self, folder: Path | None) -> None:
        """Keep any other command out until this is closed. With no folder, nothing is kept."""
        self._path = folder / FILE_NAME if folder else ":memory:"
        with self._explaining_errors():
            self._database = sqlite3.connect(self._path, timeout=0)
            self._database.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
            ((version,),) = self._database.execute("PRAGMA user_version")
            if version == 0:
                self._database.executescript(_SCHEMA)
        if version > _VERSION:
            raise MistakeError(f"{printable(str(folder))} was marked by a newer Snakehall.")

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Keep all the changes that are made within, or none."""
        with self._explaining_errors(), self._database:
            yield

    def close(self) -> None:
        self._database.close()

    @property
    def shown_test(self) -> Test | None:
        """The test whose marks are in the report's files."""
        found = self._database.execute("SELECT test FROM shown").fetchone()
        return msgspec.json.decode(found[0], type=Test) if found else None

    def show(self, test: Test) -> None:
        """Make this the report's test. What is known of any other goes."""
        self._database.execute("DELETE FROM shown")
        self._database.execute("INSERT INTO shown VALUES (?)", [_key(test)])
        self._database.execute("DELETE FROM pupils WHERE test != ?", [_key(test)])
        self._database.execute("DELETE FROM marks WHERE test != ?", [_key(test)])

    def entries(self, test: Test | None) -> list[Entry]:
        found = self._database.execute(
            "SELECT number, entry FROM pupils WHERE test = ?", [_key(test)]
        )
        entries = []
        for number, data in found:
            entries.append(msgspec.json.decode(data, type=Entry))
            entries[-1].number = number
        return sorted(entries, key=lambda entry: (entry.name.casefold(), entry.id))

    def put(self, test: Test, entry: Entry, page: bytes | None = None) -> None:
        """Store an entry. If no page is given, it keeps the one that it has."""
        stored = self._database.execute(
            "INSERT INTO pupils VALUES (?, ?, ?, ?) ON CONFLICT (number) DO UPDATE SET "
            "test = excluded.test, entry = excluded.entry, page = coalesce(excluded.page, page)",
            [entry.number, _key(test), msgspec.json.encode(entry), page],
        )
        entry.number = entry.number or stored.lastrowid

    def forget_pupils(self, test: Test) -> None:
        self._database.execute("DELETE FROM pupils WHERE test = ?", [_key(test)])

    def page_of(self, entry: Entry) -> bytes | None:
        ((page,),) = self._database.execute(
            "SELECT page FROM pupils WHERE number = ?", [entry.number]
        )
        return page  # type: ignore[no-any-return]

    def mark_of(self, test: Test, digest: str) -> Mark | None:
        """Return what a brain has scored, if it has played. One in an old form plays again."""
        found = self._database.execute(
            "SELECT mark FROM marks WHERE test = ? AND digest = ?", [_key(test), digest]
        ).fetchone()
        try:
            return (
                msgspec.msgpack.decode(found[0], type=Mark, dec_hook=_as_counter) if found else None
            )
        except msgspec.DecodeError:
            return None

    def put_mark(self, test: Test, digest: str, mark: Mark) -> None:
        self._database.execute(
            "INSERT OR REPLACE INTO marks VALUES (?, ?, ?)",
            [_key(test), digest, msgspec.msgpack.encode(mark)],
        )

    @contextmanager
    def _explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            path = printable(str(self._path))
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise MistakeError(
                    f"Another command is marking into {path}. Let it finish."
                ) from None
            raise MistakeError(f"The marks cannot be kept in {path}: {error}.") from None


def _key(test: Test | None) -> bytes:
    return msgspec.json.encode(test)


def _as_counter(kind: type, counts: Any) -> Counter[str]:
    assert get_origin(kind) is Counter
    return Counter(counts)
