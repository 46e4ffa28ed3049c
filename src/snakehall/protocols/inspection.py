"""Explaining bytes with the real codecs, for /inspect and the MCP tools.

Whoever asks may say who sent the bytes, and in what kind of WebSocket frame. If the sender is not
given, the bytes go both to a server's side and to a client's side, and whichever makes sense of
them tells who it was.
"""

from collections.abc import Sequence
from itertools import islice
from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ..members.names import check_name
from ..mistakes import MistakeError
from ..replays.state import State
from ..rooms.commands import Join, Move, Rename
from ..rooms.config import RoomConfig
from ..rooms.kinds import kind_of
from ..rooms.notices import Refusal, RefusedError, refusal
from ..rooms.room import wrong_game
from ..wording.quoting import quote
from . import native
from .maps import looks_like_json
from .wire import Inbound, Outbound, Wire, read_text_frame

MAX_BYTES = 64 * 1024
_MOST_MESSAGES = 50
_MOST_PARTS = 200
_MOST_IGNORED = 10

Sender = Literal["auto", "client", "server"]
FrameKind = Literal["auto", "text", "binary"]


class Part(Struct):
    hex: str
    field: str


class Inspection(Struct):
    sender: str | None  # "client" or "server"; None if it is neither's
    messages: list[Any]
    parts: list[Part]
    error: Refusal | None = None  # as the server would send it
    valid: bool = False  # whether nothing in it is refused or ignored
    form: str = ""  # that the bytes were pasted in
    frame: str = ""  # "text" or "binary"; empty on TCP, which has no frames
    ignored: list[str] = []  # a sentence for each part that is legal but has no effect
    notes: list[str] = []  # about the inspection itself, such as what it had to guess


def inspect(
    wire: Wire,
    room: RoomConfig,
    raw: bytes,
    max_bytes: int = MAX_BYTES,
    *,
    sender: Sender = "auto",
    frame: FrameKind = "auto",
    pasted_as_text: bool = False,
) -> Inspection:
    """Say what these bytes mean, or how the server would refuse or ignore them."""
    if len(raw) > MAX_BYTES:
        raise MistakeError(
            f"That is {len(raw)} bytes; the most that can be inspected is {MAX_BYTES}."
        )
    if frame == "auto":
        # A client's library chooses the frame by whether it is given text or bytes.
        client_sent_text = pasted_as_text
        server_sent_text = wire.server.encoder.text and (looks_like_json(raw) or raw.isascii())
    else:
        client_sent_text = frame == "text"
        server_sent_text = client_sent_text

    from_server, is_state = _read_as_servers(wire, raw, wire.websocket and server_sent_text)
    if sender == "server":
        return from_server
    from_client = _read_as_clients(wire, room, raw, wire.websocket and client_sent_text, max_bytes)
    refused = from_client.error
    if refused and frame == "auto" and from_client.frame == "binary" and server_sent_text:
        note = "It was pasted as bytes, so it is taken for a binary frame. If it was text, say so."
        from_client.notes.append(note)

    # Where anything at all is a legal command, only a whole state is surely the server's.
    if not from_server.valid or not (refused or is_state):
        return from_client
    if sender == "client":
        from_client.notes.append("The server sends such messages. If it sent this one, say so.")
        return from_client
    if refused:
        note = f"It is taken to be the server's. From a client it would be refused. {refused.hint}"
        from_server.notes.append(note)
    return from_server


def _read_as_clients(
    wire: Wire, room: RoomConfig, raw: bytes, is_text: bool, max_bytes: int
) -> Inspection:
    """Give the bytes to a server's side, as a connection would."""
    if wire.websocket and len(raw) > max_bytes:
        hint = f"A message of over {max_bytes} bytes came (max_message_bytes)."
        return _refuse(wire, is_text, refusal("too_big", hint))
    try:
        data = read_text_frame(raw) if is_text else raw
    except RefusedError as error:
        return _refuse(wire, is_text, error.refusal)

    server = wire.server(room, max_bytes)
    inbound = server.receive(data)
    commands = list(islice(inbound, _MOST_MESSAGES))
    if refused := _first_refusal(commands, room):
        return _refuse(wire, is_text, refused)
    has_more = bool(list(islice(inbound, 1)))
    if not has_more and (problem := server.explain_unread()):
        return _refuse(wire, is_text, refusal("malformed", problem))
    if not commands:
        hint = "There is no message here, so the server would wait for more."
        return _refuse(wire, is_text, refusal("malformed", hint))

    meaningful = [command for command in commands if command]
    found = _explain("client", wire, raw, is_text, meaningful)
    if has_more:
        found.notes.append(f"Only the first {_MOST_MESSAGES} messages were checked.")
    ignored = list(islice(wire.ignored(data), _MOST_IGNORED))
    return replace(found, ignored=ignored, valid=not ignored)


def _read_as_servers(wire: Wire, raw: bytes, is_text: bool) -> tuple[Inspection, bool]:
    """Give the bytes to a client's side. Also return whether they begin with a whole state."""
    heard: list[Outbound] = []
    problem = "It finds no whole message of the server's. Paste all that came together."
    try:
        data = raw.decode() if is_text else raw
        heard = list(islice(wire.client().receive(data), _MOST_MESSAGES))
    except (ValueError, RecursionError) as error:
        problem = f"It says {quote(str(error))}."
    if not heard:
        hint = f"Snakehall's own client cannot read this. {problem}"
        return _refuse(wire, is_text, refusal("malformed", hint)), False
    return _explain("server", wire, raw, is_text, heard), isinstance(heard[0], State)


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


def _name_frame(wire: Wire, is_text: bool) -> str:
    if not wire.websocket:
        return ""
    return "text" if is_text else "binary"


def _refuse(wire: Wire, is_text: bool, error: Refusal) -> Inspection:
    return Inspection(None, messages=[], parts=[], error=error, frame=_name_frame(wire, is_text))


def _explain(
    sender: str, wire: Wire, raw: bytes, is_text: bool, messages: Sequence[object]
) -> Inspection:
    fields = islice(wire.dissect(raw), _MOST_PARTS)
    parts = [Part(piece.hex(" "), label) for piece, label in fields]
    shown = wire.as_written(raw)
    if not shown:
        shown = [_in_native_words(message) for message in messages]
    return Inspection(sender, shown, parts, valid=True, frame=_name_frame(wire, is_text))


def _in_native_words(message: object) -> dict[str, Any]:
    """Return a client's command, or a server's message, as the map that `native` would send."""
    plain: dict[str, Any] = msgspec.to_builtins(native.message_for(message) or message)
    return plain
