"""Explaining bytes with the real codecs, for /inspect and the MCP tools.

Nobody says who sent the bytes, so they are given both to a server's side and to a client's side.
Whichever makes sense of them tells who the sender was.
"""

from collections.abc import Sequence
from itertools import islice
from typing import Any

import msgspec
from msgspec import Struct

from ..mistakes import MistakeError
from ..replays.state import State
from ..rooms.commands import Join, Move, Rename
from ..rooms.config import RoomConfig
from ..rooms.kinds import kind_of
from ..rooms.names import check_name
from ..rooms.notices import Refusal, RefusedError, refusal
from ..rooms.room import wrong_game
from . import native
from .maps import looks_like_json
from .wire import Data, Inbound, Outbound, Wire

MAX_BYTES = 64 * 1024
_MOST_MESSAGES = 50
_MOST_PARTS = 200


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
    """Say who would send these bytes and what they mean, or how the server would refuse them."""
    if len(raw) > MAX_BYTES:
        raise MistakeError(
            f"That is {len(raw)} bytes; the most that can be inspected is {MAX_BYTES}."
        )
    data = _as_it_would_arrive(wire, raw)
    server = wire.server(room, max_bytes)
    commands = list(islice(server.receive(data), _MOST_MESSAGES))
    refused = _first_refusal(commands, room)
    if wire.websocket and len(raw) > max_bytes:
        hint = f"A message of over {max_bytes} bytes came (max_message_bytes)."
        refused = refusal("too_big", hint)

    could_be_clients = bool(commands) and not refused
    heard = _read_as_client(wire, data)
    # Where anything at all is a legal command, only a whole state is surely the server's.
    if heard and (not could_be_clients or isinstance(heard[0], State)):
        return _explain("server", wire, raw, heard)
    if could_be_clients:
        meaningful = [command for command in commands if command]
        return _explain("client", wire, raw, meaningful)
    if not refused:
        hint = f"These {len(raw)} bytes are not a whole message, so the server would wait for more."
        refused = refusal("malformed", hint)
    return Inspection(sender=None, messages=[], parts=[], error=refused)


def _read_as_client(wire: Wire, data: Data) -> list[Outbound]:
    """Return what a client would hear in the data, which is nothing if it cannot be read."""
    try:
        return list(islice(wire.client().receive(data), _MOST_MESSAGES))
    except (ValueError, RecursionError):
        return []


def _first_refusal(commands: Sequence[Inbound], room: RoomConfig) -> Refusal | None:
    """Return the first refusal that the commands would get at any time, whoever is seated."""
    move_types = {type(move) for move in kind_of(room.rules).moves}
    for command in commands:
        if isinstance(command, Refusal):
            return command
        if isinstance(command, Move) and type(command) not in move_types:
            return wrong_game(command, room.game).refusal
        if isinstance(command, Join | Rename) and command.name is not None:
            try:
                check_name(command.name)
            except RefusedError as error:
                return error.refusal
    return None


def _as_it_would_arrive(wire: Wire, raw: bytes) -> Data:
    """Guess whether pasted bytes were a text frame, and decode them if so."""
    has_text_frames = wire.websocket and wire.server.encoder.text
    looks_like_text = looks_like_json(raw) or raw.isascii()
    if has_text_frames and looks_like_text:
        return raw.decode(errors="replace")
    return raw


def _explain(sender: str, wire: Wire, raw: bytes, messages: Sequence[object]) -> Inspection:
    fields = islice(wire.dissect(raw), _MOST_PARTS)
    parts = [Part(piece.hex(" "), label) for piece, label in fields]
    shown = wire.as_written(raw)
    if not shown:
        shown = [_in_native_words(message) for message in messages]
    return Inspection(sender=sender, messages=shown, parts=parts, valid=True)


def _in_native_words(message: object) -> dict[str, Any]:
    """Return a client's command, or a server's message, as the map that `native` would send."""
    plain: dict[str, Any] = msgspec.to_builtins(native.message_for(message) or message)
    return plain
