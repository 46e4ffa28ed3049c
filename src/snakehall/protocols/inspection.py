"""Explaining bytes with the real codecs, for /inspect and the MCP tools."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

import msgspec
from msgspec import Struct

from ..mistakes import MistakeError
from ..replays.state import State
from ..rooms.commands import Join, Move
from ..rooms.config import RoomConfig
from ..rooms.kinds import kind_of
from ..rooms.names import check_name
from ..rooms.notices import Refusal, RefusedError, refusal
from ..rooms.room import wrong_game
from . import native
from .maps import looks_like_json
from .wire import Data, Inbound, Wire

MAX_BYTES = 64 * 1024
_MOST_MESSAGES = 50


class Part(Struct):
    hex: str
    field: str


class Inspection(Struct):
    sender: str | None  # "client" or "server"; None if it is neither's
    messages: list[Any]
    parts: list[Part]
    error: Refusal | None = None  # as the server would send it
    valid: bool = False
    form: str = ""  # that the bytes were pasted in


def inspect(wire: Wire, room: RoomConfig, raw: bytes, max_bytes: int = MAX_BYTES) -> Inspection:
    if len(raw) > MAX_BYTES:
        raise MistakeError(
            f"That is {len(raw)} bytes; the most that can be inspected is {MAX_BYTES}."
        )
    data = _as_it_would_arrive(wire, raw)
    server = wire.server(room, max_bytes)
    commands = list(islice(server.receive(data), _MOST_MESSAGES))
    refused = next(filter(None, (_refusal_of(command, room) for command in commands)), None)
    if wire.websocket and len(raw) > max_bytes:
        refused = refusal(
            "too_big", f"A message of over {max_bytes} bytes came (max_message_bytes)."
        )
    with suppress(ValueError, RecursionError):
        told = list(islice(wire.client().receive(data), _MOST_MESSAGES))
        # Where anything at all is a legal message, only a whole state is surely the server's.
        if told and (refused or not commands or isinstance(told[0], State)):
            return _explained("server", wire, raw, told)
    if refused:
        return Inspection(None, [], [], refused)
    if not commands:
        hint = f"These {len(raw)} bytes are not a whole message, so the server would wait for more."
        return Inspection(None, [], [], refusal("malformed", hint))
    return _explained("client", wire, raw, [command for command in commands if command])


def _refusal_of(command: Inbound, room: RoomConfig) -> Refusal | None:
    """Whatever the room would refuse at any time, whoever is seated."""
    try:
        if isinstance(command, Join) and command.name is not None:
            check_name(command.name)
        if isinstance(command, Move) and type(command) not in map(type, kind_of(room.rules).moves):
            raise wrong_game(command, room.game)
    except RefusedError as error:
        return error.refusal
    return command if isinstance(command, Refusal) else None


def _as_it_would_arrive(wire: Wire, raw: bytes) -> Data:
    """Pasted bytes don't say whether they were a text frame. Binary protocols never send one."""
    if wire.websocket and wire.server.encoder.text and (looks_like_json(raw) or raw.isascii()):
        return raw.decode(errors="replace")
    return raw


def _explained(sender: str, wire: Wire, raw: bytes, messages: Sequence[object]) -> Inspection:
    parts = [Part(piece.hex(" "), field) for piece, field in islice(wire.dissect(raw), 200)]
    return Inspection(
        sender, wire.as_written(raw) or [_plainly(m) for m in messages], parts, valid=True
    )


def _plainly(message: object) -> dict[str, Any]:
    """A message in `native`'s words."""
    plain: dict[str, Any] = msgspec.to_builtins(native.message_for(message) or message)
    return plain
