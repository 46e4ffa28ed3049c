"""The data folder: one server at a time, and the admin token."""

import html
import os
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from ..mistakes import MistakeError
from .privacy import keep_others_out, make_folder, write_privately
from .sqlite import FILE, VERSION, open_database, schema_version

TOKEN_FILE = "admin-token"
ADDRESS_FILE = "address"
SHORTCUT_FILE = "admin.html"
_TOKEN_BYTES = 24
_LOCK_FILE = "lock"
_TOKEN_VARIABLE = "SNAKEHALL_ADMIN_TOKEN"
# The host may keep other files in the folder, and those are left as they are.
_OWN_FILES = (
    f"{FILE}*",
    TOKEN_FILE,
    ADDRESS_FILE,
    SHORTCUT_FILE,
    _LOCK_FILE,
    "unreadable-*",
    "replays",
    "replays/**/*",
)


@contextmanager
def occupy(folder: Path) -> Iterator[None]:
    """Keep other servers out while the context lasts. A refused folder is left untouched."""
    with ExitStack() as held:
        try:
            make_folder(folder)
            _check_database(folder)
            # SQLite's lock works on every platform, and dies with its process.
            lock = sqlite3.connect(folder / _LOCK_FILE, timeout=1)
            held.callback(lock.close)
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
            open_database(folder).close()
            _make_private(folder)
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


def _make_private(folder: Path) -> None:
    """Keep others out of what is there. SQLite gives its later files the database's mode."""
    keep_others_out(folder)
    for pattern in _OWN_FILES:
        for path in folder.glob(pattern):
            with suppress(FileNotFoundError):  # a tournament may be tidying the replays
                keep_others_out(path)


def _check_database(folder: Path) -> None:
    """Raise if the folder has a database that is damaged, or from a newer Snakehall."""
    if not (folder / FILE).exists():
        return
    with closing(sqlite3.connect(folder / FILE)) as database:
        version = schema_version(database)
        if version > VERSION:
            raise MistakeError(
                f"{folder} holds data of version {version}, from a newer Snakehall; this one "
                f"reads {VERSION}. Upgrade, or choose another folder with --data."
            )
        if database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise sqlite3.DatabaseError(f"{FILE} is damaged")


def known_token(folder: Path) -> str | None:
    """Return the admin token from the environment or the folder, or None if there is none yet."""
    if token := os.environ.get(_TOKEN_VARIABLE):
        return token
    path = folder / TOKEN_FILE
    try:
        token = path.read_text("utf-8-sig").strip()
    except FileNotFoundError:
        return None
    except (OSError, ValueError) as error:
        raise MistakeError(f"Cannot read {path}: {error}.") from None
    return token if token else None


def admin_link(url: str, token: str) -> str:
    """Return the admin page's address. A browser sends no fragment, so no log gets the token."""
    return f"{url}/admin#token={quote(token, safe='')}"


def publish_for_admin(folder: Path, url: str, own_url: str) -> str:
    """Leave the address and the token where the host finds them. Return the token.

    `own_url` is the address for a browser on this computer.
    """
    try:
        make_folder(folder)
        write_privately(folder / ADDRESS_FILE, url.encode())
        token = known_token(folder)
        if not token:
            token = secrets.token_urlsafe(_TOKEN_BYTES)
            write_privately(folder / TOKEN_FILE, token.encode())
        _leave_shortcut(folder / SHORTCUT_FILE, admin_link(own_url, token))
    except OSError as error:
        raise MistakeError(f"Cannot write in {folder}: {error.strerror}.") from None
    return token


def _leave_shortcut(path: Path, link: str) -> None:
    """Write a page that opens the link. Its path is no secret, so it may be on a projector."""
    if os.environ.get(_TOKEN_VARIABLE):  # its owner keeps that token off the disk
        path.unlink(missing_ok=True)
        return
    page = f'<!doctype html><meta http-equiv="refresh" content="0; url={html.escape(link)}">'
    write_privately(path, page.encode())
