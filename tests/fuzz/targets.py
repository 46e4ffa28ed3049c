"""Each target takes any bytes, and raises only if we are at fault."""

import gzip
import io
import json
import re
from contextlib import suppress
from functools import partial
from pathlib import Path

import msgspec

from snakehall.backplane.codec import decoder, encode
from snakehall.mistakes import MistakeError
from snakehall.protocols import PROTOCOLS, inspection
from snakehall.protocols.wire import Ping, Pong
from snakehall.replays.any_file import play_back_any
from snakehall.replays.state import State
from snakehall.rooms.commands import Action, Command, Follow, Join
from snakehall.rooms.notices import Refusal
from snakehall.rooms.opening import open_room, read_checkpoint
from snakehall.rooms.outputs import Frame
from snakehall.rooms.reading import default_room, read_room
from snakehall.rooms.roster import Roster
from snakehall.rooms.snake.orders import StartRound, Step
from snakehall.server.config import ServerSettings, parse_toml, read_config
from snakehall.storage.store import pack_replays
from snakehall.terminal.panels import food_bearing, standings
from snakehall.validation import keys_of
from tests.battlesnake.their_requests import lines_of

CUT = b"\xff\xff\xfe"  # between two messages, or two pieces of a stream
DOCS = Path(__file__).parents[2] / "docs"
SNAKE = read_room("survival", {"board_width": 8, "board_height": 8, "seed": 1}, "", 8)
TICTACTOE = default_room("tictactoe")
decode_command = decoder(Command)
# In MessagePack: an extension, a timestamp, NaN, bin, and a list, nil and a number as keys.
ODD_ENTRIES = [
    bytes.fromhex(entry)
    for entry in [
        "a178d40100",
        "a178d6ff00000001",
        "a178ca7fc00000",
        "c401ffc401ff",
        "910101",
        "c001",
        "0101",
    ]
]


def messages(wire, data):
    """Over WebSocket, a piece that starts with T is a text frame."""
    for piece in data.split(CUT)[:20]:
        yield piece[1:].decode(errors="replace") if wire.websocket and piece[:1] == b"T" else piece


def converse(wire, config, data):
    """Yields what the server sends to a client that sent this, with a tick after each piece."""
    room, side, previous = open_room(config, Roster(), None, 0), wire.server(config, 1024), None
    room.handle(("fuzz", 0), Follow(), 0)
    room.handle(("fuzz", 2), Join("opponent"), 0)
    for inbounds in (side.on_connect(), *map(side.receive, messages(wire, data))):
        outputs = []
        for inbound in inbounds:
            if isinstance(inbound, Action):
                command = Command("main", ("fuzz", 1), inbound)
                crossed = decode_command(encode(command))
                outputs += room.handle(crossed.sender, crossed.action, 0).outputs
            elif isinstance(inbound, Refusal | Ping):
                yield side.send(Pong(inbound.id) if isinstance(inbound, Ping) else inbound)
                if side.closes_after(inbound):
                    return
        for output in outputs + room.advance(min(room.due, 100)).outputs:
            if isinstance(output, Frame):
                yield side.encoder.state(output, previous)
                previous = output
            elif output.to == ("fuzz", 1):
                yield side.send(output.message)


def protocol(wire, data):
    for config in SNAKE, TICTACTOE:
        if not wire.unfit(config):
            list(converse(wire, config, data))
            with suppress(MistakeError):
                msgspec.json.encode(inspection.inspect(wire, config, data.removeprefix(b"T")))
    client = wire.client()
    with suppress(ValueError):
        for message in messages(wire, data):
            list(client.receive(message))


def config(data):
    try:
        rooms = read_config(parse_toml(data)).rooms
    except MistakeError as error:
        assert not re.search(r"[\x00-\x1f]", str(error))
        return
    for config in rooms.values():
        room = open_room(config, Roster(), None, 0)
        room.handle(("fuzz", 1), Join("ana"), 0)
        room.handle(("fuzz", 0), Follow(), 0)
        room.advance(room.due)
        open_room(config, Roster(), read_checkpoint(config, room.checkpoint()), 0)


def replay(data):
    for file in data, gzip.compress(data, 1):
        with suppress(MistakeError):
            for message in play_back_any(io.BytesIO(file)):
                if isinstance(message, State):
                    standings(message, None, 5, shows_health=True)
                    food_bearing(message, 0)
                    str(message.status.round)


TARGETS = {
    **{name: partial(protocol, wire) for name, wire in PROTOCOLS.items()},
    "config": config,
    "replay": replay,
}


def seeds(name):
    """Legal input to start from: the manual's examples, and what the real code writes."""
    if name == "config":
        pages = "".join(page.read_text() for page in sorted(DOCS.glob("*.md")))
        blocks = re.findall(r"(?s)```toml\n(.*?)```", pages)
        for table, defaults in ("server", ServerSettings()), ("rooms.a", SNAKE.rules):
            keys = [(key, getattr(defaults, key)) for key in keys_of(type(defaults))]
            blocks += (f"[{table}]\n{key} = {json.dumps(value)}" for key, value in keys)
        return [block.encode() for block in blocks]
    if name == "replay":
        room = open_room(SNAKE, Roster(), None, 0)
        room.handle(("fuzz", 1), Join("ana"), 0)
        ticks = room.obey(StartRound(0.6, 0), 0), *(room.obey(Step(), 0) for _ in range(5))
        file = pack_replays([lines for effects in ticks for lines in effects.replays])[0].data
        game, *turns, result = lines_of("constrictor")
        return [file, gzip.decompress(file), b"".join([game, *turns[-2:], result])]
    wire, page = PROTOCOLS[name], (DOCS / f"protocols/{name}.md").read_text()
    text = b"T" if wire.websocket and wire.server.encoder.text else b""
    found = [
        bytes.fromhex(re.sub(r"#.*", "", block))
        for block in re.findall(r"(?s)```hex.*?\n(.*?)```", page)
    ]
    for line in re.findall(r'(?m)^\{"type.*', page):
        found += text + line.encode(), msgspec.msgpack.encode(msgspec.json.decode(line))
    if name in ("native", "oxidar"):
        found += (b"\x83\xa4type\xa4turn\xa3dir\x01" + odd for odd in ODD_ENTRIES)
    said = CUT.join(text + piece if name == "temper" else piece for piece in found)
    answers = converse(wire, TICTACTOE if wire.unfit(SNAKE) else SNAKE, said)
    return [*found, said, *(text + answer for answer in answers if answer)]
