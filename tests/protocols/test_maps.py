"""What real encoders, and beginners, send on `oxidar` and `native`."""

import json

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from snakehall.games.snake.board import Heading
from snakehall.protocols import PROTOCOLS
from snakehall.protocols.wire import Ping
from snakehall.rooms.commands import Join
from snakehall.rooms.notices import Refusal
from snakehall.rooms.reading import default_room
from snakehall.rooms.snake.messages import Turn

pack = msgspec.msgpack.encode
both = pytest.mark.parametrize("protocol", ["oxidar", "native"])


def decode(protocol, data):
    side = PROTOCOLS[protocol].server(default_room("main"), 65536)
    (inbound,) = side.receive(data)
    return inbound


@both
@pytest.mark.parametrize(
    "data",
    [
        bytes.fromhex("82a474797065a47475726ea364697201"),
        bytes.fromhex("82a474797065a47475726ea3646972cb3ff0000000000000"),
        pack(["turn", 1]),
        pack({"type": "turn", "dir": 1, "extra": [1, {}]}),
        pack({b"type": b"turn", b"dir": 1}),
    ],
)
def test_turns_that_are_accepted(protocol, data):
    assert decode(protocol, data) == Turn(Heading.RIGHT)


@both
@pytest.mark.parametrize(
    "data",
    [bytes.fromhex("82a474797065a46a6f696ea8757365726e616d65c403616e61"), pack(["join", "ana"])],
)
def test_joins_that_are_accepted(protocol, data):
    join = decode(protocol, data)
    assert isinstance(join, Join) and join.name == "ana"


@both
@pytest.mark.parametrize(
    ("data", "words"),
    [
        *[
            (pack({"type": "turn", "dir": bad}), ['"dir"', '"type": "turn"'])
            for bad in (1.5, float("nan"), True, None, [])
        ],
        (pack({"type": "join", "username": b"\xff\xfe"}), ["username", "UTF-8"]),
        (
            bytes.fromhex("d4724092a474797065a3646972a47475726e01"),
            ["msgpackr", "useRecords: false"],
        ),
        (pack({"type": "turn", "dir": 1}) + bytes(2000), ["trailing bytes", ".buffer"]),
        (
            pack({"type": "join", "name": "ana"}),
            ['needs "username"', 'has "name"', '{"type": "join", "username": "ana"}'],
        ),
        (pack({"type": "move"}), ['"move"', '"turn"', "Send {"]),
        (pack({"type": "Join"}), ['Did you mean "join"?']),
        (pack({"username": "ana"}), ['needs "type"']),
        (pack(7), ["a map", "7"]),
        (b"", ["not MessagePack"]),
        (b"\x91" * 60_000, ["nested too deeply"]),
        (b"\xdd\xff\xff\xff\xff", ["not MessagePack"]),
    ],
    ids=lambda value: None if isinstance(value, list) else value[:24].hex(),
)
def test_mistakes_get_a_hint(protocol, data, words):
    refused = decode(protocol, data)
    assert refused.msg == "malformed message"
    assert [word for word in words if word not in refused.hint] == []


def test_json_on_oxidars_path_is_pointed_to_the_right_one():
    text = '{"type": "join", "username": "ana"}'
    as_text, as_binary = decode("oxidar", text), decode("oxidar", text.encode())
    assert (as_text.msg, as_binary.msg) == ("expected binary frames", "malformed message")
    assert "/ws/main" in as_text.hint and "/ws/main" in as_binary.hint


@pytest.mark.parametrize("number", [-1, 4, 255, 2**40])
def test_a_direction_out_of_range_is_ignored_by_oxidar_and_explained_by_native(number):
    assert decode("oxidar", pack({"type": "turn", "dir": number})) is None
    assert '"up"' in decode("native", pack({"type": "turn", "dir": number})).hint


def test_native_takes_names_queues_and_timestamps():
    assert decode("native", '{"type":"turn","dir":"left","queue":true}') == Turn(Heading.LEFT, True)
    ping = decode("native", '{"type":"ping","id":1700000000000}')
    assert ping == Ping(1_700_000_000_000) and isinstance(ping.id, float)


@both
@pytest.mark.parametrize(
    "data",
    [
        '{"secret":"hunter2","type":"join",}',
        "{'type': 'join', 'secret': 'hunter2'}",
        pack({"secret": "hunter2", "type": "join"}),
        pack({"secret": "hunter2"}) + b"\0",
        pack({"type": "join", "username": "a", "secret": "hunter2" * 200}),
        pack('{"type":"join","secret":"hunter2"}'),
    ],
    ids=range(6),
)
def test_no_hint_repeats_a_secret(protocol, data):
    hint = decode(protocol, data).hint
    assert "hunter2" not in hint and b"hunter2".hex(" ")[:5] not in hint


values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(2**63), 2**64 - 1)
    | st.floats()
    | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=4,
)


@both
@given(st.sampled_from(["join", "turn", "ping", "click"]), values)
def test_any_value_in_any_field_is_taken_or_explained(protocol, type, value):
    message = {"type": type, "username": value, "dir": value, "id": value, "cell": value}
    for data in pack(message), json.dumps(message), pack(value):
        if isinstance(inbound := decode(protocol, data), Refusal):
            assert '{"type": ' in inbound.hint and len(inbound.hint) < 500


@pytest.mark.parametrize("msg", ["server at capacity", "server full"])
def test_our_oxidar_client_knows_a_full_server_by_either_text(msg):
    (refused,) = PROTOCOLS["oxidar"].client().receive(pack({"type": "error", "msg": msg}))
    assert refused.code == "at_capacity"


@pytest.mark.parametrize("protocol", ["oxidar", "native"])
@pytest.mark.parametrize("message", [{"type": "move", "dir": 1}, {"dir": 1}])
def test_the_example_is_of_the_message_that_was_meant(protocol, message):
    assert 'Send {"type": "turn"' in decode(protocol, pack(message)).hint


@pytest.mark.parametrize(
    ("data", "words", "meant"),
    [
        ("{'type': 'turn', 'dir': 'up'}", "not single quotes", "turn"),
        ("{'type': 'join', 'username': 'left'}", "not single quotes", "join"),
        ('{type: "click", cell: 4}', "not JSON", "click"),
        ('{"type": "left"}', 'goes in the "dir"', "turn"),
        ('{"type": "respwan"}', 'mean "respawn"', "respawn"),
        ("up", "not JSON", "turn"),
        ('"up"', "is a map", "turn"),
        (b'{"type": "ping"}', "in a text frame", "ping"),
        (pack({"type": "turn", "dir": 1}) + b"\n", "trailing bytes", "turn"),
    ],
)
def test_the_example_is_of_the_message_that_was_tried(data, words, meant):
    hint = decode("native", data).hint
    assert words in hint
    assert f'Send {{"type": "{meant}"' in hint
