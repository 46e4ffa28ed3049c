"""Reading config.toml, with the environment and the flags on top.

`load_config` reads the file, `parse_toml` turns its bytes into a document, and `read_config` checks
the document. Each mistake is a MistakeError whose text follows the file's name.
"""

import re
import tomllib
from collections.abc import Mapping
from ipaddress import ip_network
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import fields

from ..gateway.limits import Limits
from ..mistakes import MistakeError
from ..protocols import PROTOCOLS
from ..rooms.config import ConfiguredRooms, RoomConfig
from ..rooms.kinds import KINDS
from ..rooms.reading import ROOM_KEYS, read_room
from ..validation import apply_table
from ..wording.quoting import quote
from ..wording.suggestions import suggest

DEFAULT_FILE = Path("config.toml")
_MAX_FILE_BYTES = 1 << 20
# tomllib's time is quadratic in the parts of a dotted key. No real key has more than three.
_MAX_KEY_PARTS = 8
# Each dot in a key makes a table, so a file that is full of shorter keys would be slow too.
_MAX_DOTS = 50_000
_TABLES = ("game", "server", "rooms", "listeners")
_DEFAULT_LISTENERS = ("temper", "slash", "packet", "tictactoe")

# Enough of TOML to find the dots in keys. A string that is never closed matches too, so that no
# text is scanned twice.
_TOML_TOKEN = re.compile(
    r"""
      "{3} (?: [^"\\]+ | \\. | "(?!"") )* "{0,5}    # a string of many lines
    | '{3} (?: [^']+ | '(?!'') )* '{0,5}            # a literal string of many lines
    | " (?: [^"\\\n]+ | \\. )* "?                   # a string
    | ' [^'\n]* '?                                  # a literal string
    | \# [^\n]*                                     # a comment
    | (?P<dot> \. )
    | (?P<boundary> [\n=,\[\]{}]+ )                 # what ends a key or a value
    """,
    re.VERBOSE | re.DOTALL,
)

Port = Annotated[int, Meta(ge=0, le=65535)]


class ServerSettings(Limits, frozen=True, kw_only=True):
    """The [server] table. Port 0 means any free one."""

    host: str = "0.0.0.0"
    port: Port = 9001
    health_port: Port = 9002
    public_url: Annotated[
        str,
        Meta(
            pattern=r"^(https?://[A-Za-z0-9.:\[\]-]+(/[A-Za-z0-9_~-][A-Za-z0-9._~-]*)*/?)?$",
            extra={"expected": 'an address such as "https://school.example/snake/"'},
        ),
    ] = ""
    max_replay_bytes: Annotated[int, Meta(ge=0, le=1 << 40)] = 200_000_000
    redis_may_forget: bool = False
    brain_workers: Annotated[int, Meta(ge=0, le=64)] | None = None  # by default, the spare cores


class Listener(Struct, frozen=True):
    """One of the [[listeners]]."""

    protocol: str
    port: Port
    room: str


# Where each key belongs, so that a key under the wrong table can be sent to the right one.
_TOP = "at the top of the file"
_SERVER = "under [server]"
_ROOM = "under [game] or [rooms.NAME]"
_PLACES = {
    "listeners": _TOP,
    **{field.name: _SERVER for field in fields(ServerSettings)},
    **dict.fromkeys(ROOM_KEYS, _ROOM),
}


class Config(Struct, frozen=True):
    server: ServerSettings
    rooms: ConfiguredRooms
    listeners: tuple[Listener, ...]
    # Extra ports that nobody asked for by name are skipped if they are taken.
    listeners_named: bool
    health_port_named: bool


def load_config(
    path: Path | None,
    server_flags: Mapping[str, object] = {},
    room_flags: Mapping[str, Mapping[str, object]] = {},
) -> Config:
    """Read a config file. With no path, read config.toml in the working directory, if it exists."""
    if path is None:
        if not DEFAULT_FILE.exists():
            return read_config({}, server_flags, room_flags)
        path = DEFAULT_FILE
    try:
        with path.open("rb") as file:
            data = file.read(_MAX_FILE_BYTES + 1)
        if len(data) > _MAX_FILE_BYTES:
            raise MistakeError("is over 1 MiB, too big for a config.")
        return read_config(parse_toml(data), server_flags, room_flags)
    except OSError as error:
        raise MistakeError(f"{path}: {error.strerror}.") from None
    except MistakeError as error:
        raise MistakeError(f"{path}: {error}") from None


def parse_toml(data: bytes) -> dict[str, Any]:
    try:
        text = data.decode("utf-8-sig")
        _limit_dotted_keys(text)
        return tomllib.loads(text)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise MistakeError(f"line {line} is not UTF-8. Save the file as UTF-8.") from None
    except RecursionError:
        raise MistakeError("is nested too deeply.") from None
    except ValueError as error:
        raise MistakeError(_explain_bad_toml(text, str(error))) from None


def _explain_bad_toml(text: str, message: str) -> str:
    """Show the line at fault, and put the commonest of tomllib's reasons in plainer words."""
    lines = text.rstrip("\n").split("\n")
    reason, _, place = message.partition(" (at ")
    found = re.match(r"line (\d+)", place)
    number = min(int(found[1]), len(lines)) if found else len(lines)
    if not place:
        return f"is not valid TOML: {reason}."
    if reason.startswith("Expected newline or end of document"):
        reason = "Something follows the value. Write a number with no unit, and text in quotes"
    elif reason == "Invalid value":
        reason = "That is no value. Write a number, true, false, or text in straight quotes"
    return f"line {number}, {quote(lines[number - 1].strip())}, is not valid TOML. {reason}."


def _limit_dotted_keys(text: str) -> None:
    """Refuse, in one pass over the text, the keys that tomllib would take too long to read."""
    dots_in_file = 0
    key_parts = 1
    for token in _TOML_TOKEN.finditer(text):
        if token.lastgroup == "boundary":
            key_parts = 1
        elif token.lastgroup == "dot":
            key_parts += 1
            dots_in_file += 1

        if key_parts > _MAX_KEY_PARTS:
            line = text.count("\n", 0, token.start()) + 1
            raise MistakeError(
                f"line {line} has a key of more than {_MAX_KEY_PARTS} parts joined by dots. "
                "A key needs three at most, as in rooms.finals.tick_ms."
            )
        if dots_in_file > _MAX_DOTS:
            raise MistakeError(
                f"has over {_MAX_DOTS:,} dots in its keys and numbers, too many for a config."
            )


def read_config(
    document: Mapping[str, Any],
    server_flags: Mapping[str, object] = {},
    room_flags: Mapping[str, Mapping[str, object]] = {},
) -> Config:
    """Check a parsed file. The flags override its [server] table, and its rooms by name."""
    server_table = document.get("server", {})
    _check_placement(document, _TOP, "the top of the file")
    _check_placement(server_table, _SERVER, "[server]")
    for key in document:
        if key not in _TABLES:
            raise MistakeError(
                f"there is no table {quote(key)}, and every key belongs under one. "
                f"{suggest(key, _TABLES)}"
            )

    server = _read_server(server_table, server_flags)
    rooms = _read_rooms(document, server, room_flags)
    return Config(
        server=server,
        rooms=rooms,
        listeners=_read_listeners(document.get("listeners"), rooms),
        listeners_named="listeners" in document,
        health_port_named="health_port" in server_table,
    )


def _check_placement(table: object, place: str, where: str) -> None:
    """Refuse a known key that belongs somewhere other than `place`."""
    if not isinstance(table, dict):
        return  # whoever reads it will say so
    for key in table:
        if key in _PLACES and _PLACES[key] != place:
            raise MistakeError(f"{where} has {quote(key)}, which belongs {_PLACES[key]}.")


def _read_server(table: object, flags: Mapping[str, object]) -> ServerSettings:
    server = apply_table(ServerSettings(), table, "[server]")
    server = apply_table(server, dict(flags), "The command line")
    for proxy in server.trusted_proxies:
        try:
            ip_network(proxy, strict=False)
        except ValueError:
            raise MistakeError(
                '[server] trusted_proxies must hold addresses such as "127.0.0.1" or '
                f'"10.0.0.0/8", not {quote(proxy)}.'
            ) from None
    return server


def _read_rooms(
    document: Mapping[str, Any], server: ServerSettings, flags: Mapping[str, Mapping[str, object]]
) -> ConfiguredRooms:
    written = _room_tables(document)
    defaults: dict[str, object] = {name: {} for kind in KINDS for name in kind.default_rooms}
    tables = defaults | written
    if len(tables) > server.max_rooms:
        raise MistakeError(
            f"there are {len(tables)} rooms, over the limit of {server.max_rooms} ([server] "
            f"max_rooms). That counts the {len(defaults)} that every server has: "
            f"{', '.join(defaults)}. Raise max_rooms to {len(tables)} or more."
        )

    rooms = {}
    for name, table in tables.items():
        is_game_table = name == "main" and name not in document.get("rooms", {})
        where = "[game]" if is_game_table else f"[rooms.{name}]"
        _check_placement(table, _ROOM, where)
        if isinstance(table, dict):
            table = {**table, **flags.get(name, {})}
        rooms[name] = read_room(name, table, where, server.max_board_side)
    if rooms["main"].game != "snake":
        raise MistakeError('the room "main" must play snake: Oxidar\'s clients connect to it.')

    flagged = [name for name, keys in flags.items() if keys]
    return ConfiguredRooms(rooms, asked_for=[*written, *flagged])


def _room_tables(document: Mapping[str, Any]) -> dict[str, object]:
    """Return the tables that the file has for rooms, by name. [game] is the room "main"."""
    tables = document.get("rooms", {})
    if not isinstance(tables, dict):
        raise MistakeError("rooms are written as tables, such as [rooms.finals].")
    if "game" not in document:
        return tables
    if "main" in tables:
        raise MistakeError('[game] and [rooms.main] are both the room "main". Keep one.')
    return {"main": document["game"], **tables}


def _read_listeners(tables: object, rooms: Mapping[str, RoomConfig]) -> tuple[Listener, ...]:
    advice = ""
    if tables is None:
        tables = [{"protocol": protocol} for protocol in _DEFAULT_LISTENERS]
        advice = " Change the room, or replace the default listeners with [[listeners]]."
    if not isinstance(tables, list):
        raise MistakeError("each listener is a table under [[listeners]], with double brackets.")

    listeners = []
    ports: set[int] = set()
    for number, table in enumerate(tables, 1):
        where = f"[[listeners]] number {number}"
        listener = _read_listener(table, where, rooms)
        if reason := PROTOCOLS[listener.protocol].unfit(rooms[listener.room]):
            raise MistakeError(
                f'the listener on port {listener.port} cannot serve the room "{listener.room}": '
                f"{reason}.{advice}"
            )
        if listener.port != 0 and listener.port in ports:
            raise MistakeError(f"{where} has port {listener.port}, as an earlier one does.")
        ports.add(listener.port)
        listeners.append(listener)
    return tuple(listeners)


def _read_listener(table: object, where: str, rooms: Mapping[str, RoomConfig]) -> Listener:
    # The table is read twice, because its protocol gives the defaults of its other keys.
    protocol = apply_table(Listener(protocol="", port=0, room=""), table, where).protocol
    if protocol not in PROTOCOLS:
        raise MistakeError(
            f"{where} has protocol {quote(protocol)}. {suggest(protocol, PROTOCOLS)}"
        )
    wire = PROTOCOLS[protocol]
    listener = apply_table(Listener(protocol, wire.port, wire.room), table, where)
    if listener.room not in rooms:
        raise MistakeError(
            f"{where} has no such room as {quote(listener.room)}. {suggest(listener.room, rooms)}"
        )
    return listener
