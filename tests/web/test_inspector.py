"""The inspector's verdict on some bytes is what a live server does with them."""

import asyncio
import json
import logging
from contextlib import suppress
from itertools import product

import msgspec
import pytest
import websockets
from hypothesis import given, settings
from hypothesis import strategies as st

from snakehall.protocols import PROTOCOLS, inspection
from snakehall.protocols.packet import Opcode, pack
from snakehall.rooms.notices import FINAL_REFUSALS, JOIN_REFUSALS
from tests.in_process import PATIENCE_S, listener

CONFIG = "[server]\nmax_message_bytes = 200\n" + "".join(
    map(listener, ["temper", "slash", "packet", "tictactoe"])
)
# These refusals depend on who is seated, which the inspector cannot know.
OF_THE_MOMENT = {"not_joined", "already_joined", "name_taken", "illegal_move", "wrong_secret"}
NO_EFFECT = "'a message with no effect'"

NAMES = ["ana", "", "\u200b", "a\nb", "x" * 65, "x" * 300]
MAPS = st.one_of(
    st.fixed_dictionaries({"type": st.just("join"), "username": st.sampled_from(NAMES)}),
    st.fixed_dictionaries(
        {"type": st.just("turn"), "dir": st.sampled_from([1, 3, "up", 4, "UP"])},
        optional={"queue": st.sampled_from([True, 1]), "qeue": st.just(True)},
    ),
    st.sampled_from([{"type": "left"}, {"type": "click", "cell": 4}, {"type": "ping", "id": 1}]),
)
PACKED = MAPS.map(msgspec.msgpack.encode)
MESSAGES = {
    "native": st.one_of(MAPS.map(msgspec.json.encode), PACKED, MAPS.map(repr).map(str.encode)),
    "oxidar": st.one_of(st.just(msgspec.msgpack.encode({"type": "turn", "dir": 1})), PACKED),
    "temper": st.sampled_from([b"u", b"l", b"up", b"U"]),
    "slash": st.integers(0, 4).map(lambda way: b"/A" + way.to_bytes(4)),
    "packet": st.sampled_from(
        [pack(Opcode.MOVE, b"W"), pack(Opcode.MOVE, b"w"), pack(Opcode.LOGIN, b"a\nb")]
    ),
    "tictactoe": st.sampled_from([b"click:4\n", b"Click 4\n", b" AGAIN\r\n", b"click:9\n"]),
}
# On TCP, a last message follows each case. It is heard only if the case left the stream whole.
LAST_MESSAGES = {
    "slash": (b"/A\0\0\0\2", "Heading.DOWN"),
    "packet": (pack(Opcode.HEARTBEAT), "Ping("),
    "tictactoe": (b"ping\n", "Ping("),
}


def slips(data, place, byte):
    """Return a message whole, with a newline after it, cut short, and changed in one byte."""
    place %= len(data)
    return data, data + b"\n", data[: place + 1], data[:place] + byte + data[place + 1 :]


def draw_cases(protocol):
    """Hypothesis cannot await, so its cases are drawn first. The test profile seeds it."""
    cases = []
    frames = ["text", "binary"] if PROTOCOLS[protocol].websocket else ["auto"]

    @settings(max_examples=16 if protocol == "native" else 8)
    @given(MESSAGES[protocol], st.integers(0, 40), st.binary(min_size=1, max_size=1))
    def keep(data, place, byte):
        cases.extend(product(slips(data, place, byte), frames))

    keep()
    return list(dict.fromkeys(cases))


@pytest.fixture
async def server(host, caplog):
    caplog.set_level(logging.DEBUG, "snakehall.gateway.connection")
    return await host(CONFIG)


async def inspect(server, protocol, data, **fields):
    body = {"protocol": protocol, "data": data, **fields}
    return (await server.http.post("/api/inspect", json=body)).json()


async def send_frame(server, protocol, data, frame):
    path = "/ws/main" if protocol == "native" else "/"
    client = await server.connect(path, port=server.ports.get(protocol))
    if protocol == "temper":
        await client.socket.send("join")
    elif b"join" not in data:
        await client.send("join", username=f"p{len(server.clients)}")
    await client.socket.send(data, text=frame == "text")
    with suppress(websockets.ConnectionClosed):
        await client.settle()
    await client.socket.close()


async def send_stream(server, protocol, data):
    reader, writer = await server.tcp(protocol)
    writer.write(data + LAST_MESSAGES[protocol][0])
    writer.write_eof()
    await reader.read()
    writer.close()


async def try_live(server, caplog, protocol, data, frame):
    """Return the codes that the server refused the data with, and its trace of what it heard."""
    refusals_before = server.gateway.refusals.copy()
    caplog.clear()
    async with asyncio.timeout(PATIENCE_S):
        if PROTOCOLS[protocol].websocket:
            await send_frame(server, protocol, data, frame)
        else:
            await send_stream(server, protocol, data)
    codes = set(server.gateway.refusals - refusals_before) - OF_THE_MOMENT
    assert not any(record.exc_info for record in caplog.records)
    lines = caplog.messages
    return codes, [line.partition(") sent ")[2] for line in lines if ") sent " in line]


@pytest.mark.parametrize("protocol", PROTOCOLS)
async def test_the_verdict_is_the_live_servers(server, caplog, protocol):
    wire = PROTOCOLS[protocol]
    room = server.gateway.room_config(wire.room)
    verdicts = set()
    for data, frame in draw_cases(protocol):
        inspected = inspection.inspect(wire, room, data, 200, sender="client", frame=frame)
        found = msgspec.to_builtins(inspected)
        codes, heard = await try_live(server, caplog, protocol, data, frame)
        case = data, frame, found, codes, heard
        verdicts.add(found["valid"])
        error = found["error"]
        if protocol in LAST_MESSAGES:
            stayed_whole = bool(heard) and LAST_MESSAGES[protocol][1] in heard[-1]
            assert bool(error) == (bool(codes) or not stayed_whole), case
            if error and "the server would" not in error["hint"].lower():
                # A connection that is closed for its next message gets no answer to its join.
                is_unanswered = error["code"] in JOIN_REFUSALS and codes & FINAL_REFUSALS.keys()
                assert error["code"] in codes or is_unanswered, case
        else:
            assert codes == ({error["code"]} if error else set()), case

        if not error:
            # A first message that joins temper has no other effect.
            unheeded = heard[2:] if protocol == "temper" else heard
            is_ignored = NO_EFFECT in unheeded or b"qeue" in data
            assert found["valid"] == (not found["ignored"]), case
            if is_ignored or protocol not in ("native", "oxidar"):
                assert found["valid"] != is_ignored, case
    assert verdicts == {True, False}


@pytest.mark.parametrize(
    ("message", "key", "words"),
    [
        ({"type": "turn", "dir": 1, "queued": True}, "queued", 'Did you mean "queue"?'),
        ({"type": "ping", "ID": 5}, "ID", 'Did you mean "id"?'),
        ({"type": "respawn", "now": True}, "now", 'only "type"'),
    ],
)
async def test_a_key_that_is_called_ignored_changes_nothing(server, caplog, message, key, words):
    found = await inspect(server, "native", json.dumps(message))
    assert not found["valid"]
    assert words in found["ignored"][0]
    without = {name: value for name, value in message.items() if name != key}
    commands = []
    for sent in message, without:
        _, heard = await try_live(server, caplog, "native", json.dumps(sent).encode(), "text")
        commands.append(heard[-1])
    assert commands[0] == commands[1]


async def test_the_advice_names_the_slip(server):
    for protocol, data, words in (
        ("native", """b'{"type": "turn", "dir": "up"}'""", "Send JSON in a text frame"),
        ("native", "{'type': 'turn', 'dir': 'up'}", "single quotes"),
        ("native", "[object Object]", "JSON.stringify"),
        ("native", r'"{\"type\": \"ping\"}"', "encoded twice"),
        ("native", '{"type": "left"}', 'Send {"type": "turn"'),
        ("slash", "2f 41 00 00 00 01 0a", "That is a newline"),
        ("slash", "2f 41 00 00 00 01 0d 0a", "That is a newline"),
        ("packet", "00000001 0003 0057 0d 0a", "A newline is left over"),
        ("packet", "00000002 0003 0057 0d", "length of 2, but the payload has 1"),
        ("tictactoe", "click:4", "no newline"),
        ("tictactoe", "click:4\\n", "press Enter"),
        ("tictactoe", "Click 4", '"Click 4" is not a command'),
    ):
        found = await inspect(server, protocol, data, sender="client")
        assert not found["valid"], data
        assert words in found["error"]["hint"], data


async def test_the_sender_is_guessed_only_if_it_is_not_given(server):
    guessed = await inspect(server, "native", '{"type": "left"}')
    assert guessed["sender"] == "server"
    assert "From a client it would be refused" in guessed["notes"][0]
    assert (await inspect(server, "native", '{"type": "left"}', sender="server"))["valid"]
    assert not (await inspect(server, "native", '{"type": "leave"}', sender="server"))["valid"]
    assert '"client"' in (await inspect(server, "native", "{}", sender="me"))["error"]
