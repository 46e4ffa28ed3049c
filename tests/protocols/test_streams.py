"""The raw TCP protocols, and Temper's pictures."""

import hashlib
import json
import struct
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from snakehall.games.snake.board import Heading
from snakehall.protocols import PROTOCOLS, packet, temper
from snakehall.protocols.packet import Opcode
from snakehall.protocols.wire import Hangup, Ping
from snakehall.replays.state import SnakeState, State, Status
from snakehall.rooms.commands import Join
from snakehall.rooms.notices import Joined, Refusal
from snakehall.rooms.reading import default_room
from snakehall.rooms.snake.messages import Turn
from snakehall.rooms.tictactoe.messages import Again, Click
from tests.rooms.table import Table

VECTORS = Path(__file__).parent.parent / "vectors"
PIECES = {
    "slash": [b"/A\0\0\0\1", b"/A\0\0\0\3", b"/A\0\0\0\7", b"/B", b"/"],
    "packet": [
        packet.pack(Opcode.MOVE, b"W"),
        packet.pack(Opcode.LOGIN, b"ana"),
        packet.pack(Opcode.HEARTBEAT),
        b"\0",
    ],
    "tictactoe": [b"click:4\n", b" PING \r\n", b"again", b"\n", b"x" * 40],
}


def read(protocol, *pieces):
    """All that the server hears, up to the refusal that would close the connection."""
    side = PROTOCOLS[protocol].server(default_room("race"), 64)
    heard = []
    for inbound in (inbound for piece in pieces for inbound in side.receive(piece)):
        heard.append(inbound)
        if isinstance(inbound, Refusal) and side.closes_after(inbound):
            break
    return heard


def cut(stream, data):
    cuts = sorted(data.draw(st.lists(st.integers(0, len(stream)), max_size=8)))
    return [stream[a:b] for a, b in pairwise([0, *cuts, len(stream)])]


@pytest.mark.parametrize("protocol", PIECES)
@given(data=st.data())
def test_the_server_hears_the_same_however_the_input_is_cut(protocol, data):
    stream = b"".join(
        data.draw(st.lists(st.sampled_from(PIECES[protocol]) | st.binary(max_size=3)))
    )
    whole = read(protocol, stream)
    assert read(protocol, *cut(stream, data)) == whole
    assert read(protocol, *(bytes([byte]) for byte in stream)) == whole


@pytest.mark.parametrize("protocol", ["slash", "packet"])
@given(data=st.data())
def test_the_client_hears_the_same_however_the_input_is_cut(protocol, data):
    table, wire = Table("survival"), PROTOCOLS[protocol]
    side = wire.server(table.room.config, 64)
    stream = side.send(table.join(1, "ana")) + b"".join(
        side.encoder.state(table.tick(), None) for _ in range(2)
    )
    client = wire.client()
    heard = [message for piece in cut(stream, data) for message in client.receive(piece)]
    assert heard == list(wire.client().receive(stream))
    assert heard[0] == Joined(0, "P0") and heard[-1].snakes[0].body == table.snake("ana").body


@pytest.mark.parametrize(
    ("protocol", "data", "meaning"),
    [
        ("slash", bytes.fromhex("2f4100000001"), Turn(Heading.LEFT, True)),
        ("slash", bytes.fromhex("2f4100000003"), Turn(Heading.RIGHT, True)),
        ("packet", bytes.fromhex("00000001 0003 0057 0d"), Turn(Heading.UP, True)),
        ("packet", bytes.fromhex("00000000 0001 0000"), Join(anonymous=True)),
        ("packet", bytes.fromhex("00000000 0006 0000"), Hangup()),
        ("packet", bytes.fromhex("00000000 0008 0000"), Ping()),
        ("packet", packet.pack(Opcode.LOGIN, "Zoë".encode()), Join("Zoë")),
        ("tictactoe", b"  CLICK:8 \r\n", Click(8)),
        ("tictactoe", b"Again\n", Again()),
    ],
)
def test_what_bytes_mean(protocol, data, meaning):
    assert read(protocol, data) == [meaning]


@pytest.mark.parametrize(
    ("protocol", "data", "code"),
    [
        ("slash", b"GET / HTTP", "broken_stream"),
        ("slash", b"/A\1\0\0\0", "malformed"),
        ("packet", bytes.fromhex("00000001 0003 000d 0d"), "broken_stream"),
        ("packet", bytes.fromhex("01000000 0300 5700"), "too_big"),
        ("packet", packet.pack(Opcode.LOGIN, b"\xff"), "invalid_name"),
        ("tictactoe", b"click:9\n", "malformed"),
        ("tictactoe", b"x" * 65, "too_big"),
    ],
)
def test_what_is_refused(protocol, data, code):
    assert [refused.code for refused in read(protocol, data)] == [code]


def test_a_small_board_is_padded_with_wall():
    table = Table("survival", board_width=7, board_height=2, food_count=1)
    table.join(1, "ana")
    frame = table.tick()
    data = packet.PacketEncoder().state(frame, None)
    plain = bytes(byte ^ 0x5A for byte in data[8:])
    assert struct.unpack(">IHH", data[:8]) == (6400, 4, sum(plain) % 65536)
    inside = {
        (n % 40 - 1, n // 40 - 1): cell
        for n, cell in enumerate(struct.unpack("<1600i", plain))
        if cell != 1
    }
    assert inside.keys() == {(x, y) for x in range(7) for y in range(2)}
    assert (inside[frame.state.foods[0]], inside[frame.state.snakes[0].body[0]]) == (2, 10)


def test_the_recorded_temper_frame():
    vector = json.loads((VECTORS / "temper-frame.json").read_text())
    snakes = tuple(
        SnakeState(s["id"], "", tuple(map(tuple, s["body"])), Heading.UP, s["alive"], s["score"])
        for s in vector["snakes"]
    )
    state = State(
        1, vector["width"], vector["height"], (tuple(vector["food"]),), snakes, Status(200)
    )
    assert temper.picture(state).decode() == vector["frame"]


@pytest.mark.parametrize(
    "game", json.loads((VECTORS / "solo.json").read_text()), ids=lambda g: g["seed"]
)
def test_solo_reproduces_temper_snake(game):
    table = Table("solo", seed=game["seed"], board_width=game["width"], board_height=game["height"])
    table.join(1, "me")
    frames, foods = [], [table.room.state().foods[0]]
    for move in game["moves"]:
        table.do(1, Turn(Heading("urdl".index(move))))
        state = table.tick().state
        frames.append(
            temper.solo_picture(state, state.snakes[0].score, over=not state.snakes[0].alive)
        )
        foods += [food for food in state.foods if food != foods[-1]]
    assert [list(food) for food in foods] == game["foods"]
    assert (frames[0].decode(), frames[-1].decode()) == (game["first_frame"], game["last_frame"])
    assert hashlib.sha256(b"".join(frames)).hexdigest() == game["frames_sha256"]
