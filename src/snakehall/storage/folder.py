"""The data folder: one server at a time, and the admin token."""

import os
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from ..mistakes import MistakeError
from .sqlite import FILE, VERSION, open_database, schema_version

TOKEN_FILE = "admin-token"
ADDRESS_FILE = "address"


@contextmanager
def occupy(folder: Path) -> Iterator[None]:
    """Keeps other servers out while the context lasts. A refused folder is left untouched."""
    with ExitStack() as held:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            _check_database(folder)
            # SQLite's lock works on every platform, and dies with its process.
            lock = held.enter_context(closing(sqlite3.connect(folder / "lock", timeout=1)))
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
            open_database(folder).close()
        except (OSError, sqlite3.Error) as error:
            if getattr(error, "sqlite_errorname", "") == "SQLITE_BUSY":
                raise MistakeError(
                    f"Another Snakehall is using {folder}. Stop it, or choose another folder with "
                    "--data."
                ) from None
            raise MistakeError(
                f"Cannot keep data in {folder}: {error}. Choose another folder with --data."
            ) from None
        yield


def _check_database(folder: Path) -> None:
    if (folder / FILE).exists():
        with closing(sqlite3.connect(folder / FILE)) as database:
            if (version := schema_version(database)) > VERSION:
                raise MistakeError(
                    f"{folder} holds data of version {version}, from a newer Snakehall; this one "
                    f"reads {VERSION}. Upgrade, or choose another folder with --data."
                )
            if database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise sqlite3.DatabaseError(f"{FILE} is damaged")


def known_token(folder: Path) -> str | None:
    if token := os.environ.get("SNAKEHALL_ADMIN_TOKEN"):
        return token
    path = folder / TOKEN_FILE
    try:
        return path.read_text("utf-8-sig").strip() or None
    except FileNotFoundError:
        return None
    except (OSError, ValueError) as error:
        raise MistakeError(f"Cannot read {path}: {error}.") from None


def publish_for_admin(folder: Path, url: str) -> str:
    """Leaves what `snakehall admin` needs, and returns the token."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / ADDRESS_FILE).write_text(url)
        if token := known_token(folder):
            return token
        token = secrets.token_urlsafe(24)
        with open(
            folder / TOKEN_FILE, "w", opener=lambda path, flags: os.open(path, flags, 0o600)
        ) as file:
            file.write(token)
    except OSError as error:
        raise MistakeError(f"Cannot write in {folder}: {error.strerror}.") from None
    return token
