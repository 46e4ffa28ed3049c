"""Explaining bytes with the real codecs, for /inspect and the MCP tools."""

import base64
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

import msgspec
from msgspec import Struct

from ..mistakes import MistakeError
from ..quoting import quote
from ..rooms.config import RoomConfig
from ..rooms.notices import Refusal, refusal
from ..rooms.snake.frames import State
from . import native
from .maps import looks_like_json
from .wire import Data, Wire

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


def read_bytes(text: str, form: str = "auto") -> bytes:
    """`form` is "hex", "base64", "text", or "auto" for the first of those that fits."""
    if len(text) > 6 * MAX_BYTES:
        raise MistakeError(
            f"That is too long: the most that can be inspected is {MAX_BYTES} bytes."
        )
    with suppress(ValueError):
        if form in ("hex", "auto"):
            return bytes.fromhex(re.sub(r"0x|\\x|[\s,:]", "", text))
    with suppress(ValueError):
        # Short words such as "ping" are valid base64, but are never meant as it.
        if form == "base64" or (form == "auto" and not re.fullmatch(r"\s*[a-z]+\s*", text)):
            return base64.b64decode("".join(text.split()), validate=True)
    if form in ("text", "auto"):
        return text.encode()
    raise MistakeError(f"{quote(text)} is not {form}.")


def inspect(wire: Wire, room: RoomConfig, raw: bytes) -> Inspection:
    if len(raw) > MAX_BYTES:
        raise MistakeError(
            f"That is {len(raw)} bytes; the most that can be inspected is {MAX_BYTES}."
        )
    data = _as_it_would_arrive(wire, raw)
    server = wire.server(room, MAX_BYTES)
    commands = list(islice(server.receive(data), _MOST_MESSAGES))
    refused = next((command for command in commands if isinstance(command, Refusal)), None)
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


def _as_it_would_arrive(wire: Wire, raw: bytes) -> Data:
    """Pasted bytes don't say whether they were a text frame. Binary protocols never send one."""
    if wire.websocket and wire.server.encoder.text and (looks_like_json(raw) or raw.isascii()):
        return raw.decode(errors="replace")
    return raw


def _explained(sender: str, wire: Wire, raw: bytes, messages: Sequence[object]) -> Inspection:
    parts = [Part(piece.hex(" "), field) for piece, field in islice(wire.dissect(raw), 200)]
    return Inspection(sender, wire.as_written(raw) or [_plainly(m) for m in messages], parts)


def _plainly(message: object) -> dict[str, Any]:
    """A message in `native`'s words."""
    plain: dict[str, Any] = msgspec.to_builtins(native.message_for(message) or message)
    return plain
