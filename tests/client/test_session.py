"""What a session makes of a server that is newer than itself, or is not there."""

import asyncio
import json
import socket
from contextlib import asynccontextmanager
from unittest.mock import AsyncMock

import msgspec
import pytest
from websockets.asyncio.server import serve

from snakehall.client import session as session_module
from snakehall.client.address import read_address
from snakehall.client.link import ConnectError, Link
from snakehall.client.session import Session
from snakehall.protocols.native import NativeClient
from snakehall.protocols.wire import Hello, UnknownValueError
from snakehall.replays.state import Crown
from snakehall.rooms import notices
from snakehall.rooms.notices import Joined, Refusal

JOINED = {"type": "joined", "id": 0, "name": "ana"}
CROWN = {"type": "crown", "name": "ana", "crowns": 1}
KICKED = {"type": "error", "code": "kicked", "msg": "removed by the host", "hint": ""}


def hello(game="snake", **rules):
    rules = {"game": game, **rules}
    return {"type": "hello", "protocol": 1, "room": "main", "game": game, "rules": rules}


@asynccontextmanager
async def scripted_server(scripts, joins):
    """Send each connection the next script, and then close it."""
    remaining = list(scripts)

    async def attend(connection):
        joins.append(msgspec.msgpack.decode(await connection.recv()))
        for message in remaining.pop(0):
            await connection.send(json.dumps(message))

    async with serve(attend, "127.0.0.1", 0) as server:
        yield read_address(f"127.0.0.1:{server.sockets[0].getsockname()[1]}")


async def run_session(*scripts, joins=None):
    """Return the types of what a session hands on, and the error that ends it."""
    heard = []
    async with (
        scripted_server(scripts, [] if joins is None else joins) as address,
        asyncio.timeout(30),
    ):
        with pytest.raises(ConnectError) as ending:
            await Session(address, "ana").run(heard.append)
    return [type(message) for message in heard], ending.value


async def test_unknown_types_and_keys_are_ignored():
    script = [hello(weather="rain"), {"type": "fireworks"}, JOINED, CROWN | {"gems": 3}, KICKED]
    heard, error = await run_session(script)
    assert issubclass(heard[0], Hello)
    assert heard[1:] == [Joined, Crown]
    assert error.code == "kicked"


@pytest.mark.parametrize("greeting", [hello("chess"), hello(edges="bounce")], ids=["game", "rule"])
async def test_rules_that_cannot_be_played_ask_for_an_upgrade(greeting):
    heard, error = await run_session([greeting, JOINED, CROWN])
    assert heard == []
    assert "sent rules" in str(error)
    assert "Upgrade Snakehall" in str(error)
    assert "\n" not in str(error)


async def test_a_server_that_comes_back_with_newer_rules_is_not_retried():
    heard, error = await run_session([hello(), JOINED], [hello("chess"), JOINED, CROWN])
    assert heard[1:] == [Joined]
    assert "Upgrade Snakehall" in str(error)


async def test_an_unknown_cause_of_death_asks_for_an_upgrade():
    death = {"type": "death", "name": "ana", "cause": "lava"}
    heard, error = await run_session([hello(), JOINED, death, CROWN])
    assert heard[1:] == [Joined]
    assert "lava" in str(error)
    assert "Upgrade Snakehall" in str(error)


@pytest.mark.parametrize("before", [[], [JOINED]], ids=["joining", "seated"])
async def test_an_unknown_error_code_ends_the_session_in_the_servers_words(before):
    closed = {"type": "error", "code": "exam", "msg": "closed for an exam", "hint": "Try at two."}
    _, error = await run_session([hello(), *before, closed])
    assert error.code == "exam"
    assert str(error) == "The server says: closed for an exam. Try at two."


async def test_it_says_when_it_has_come_back_by_itself_and_why_it_was_sent_away():
    joins = []
    _, error = await run_session([hello(), JOINED], [KICKED | {"hint": "New class."}], joins=joins)
    assert [join.get("returning") for join in joins] == [None, True]
    assert str(error) == "The server says: New class."


async def test_an_ignored_message_does_not_end_the_session():
    too_fast = {"type": "error", "code": "too_fast", "msg": "too many messages", "hint": ""}
    heard, error = await run_session([hello(), JOINED, too_fast, CROWN, KICKED])
    assert heard[1:] == [Joined, Refusal, Crown]
    assert error.code == "kicked"


def test_every_refusal_that_leaves_the_connection_open_is_known_to_be_harmless():
    serious = {*notices.JOIN_REFUSALS, *notices.FINAL_REFUSALS}
    assert set(notices._MESSAGES) - serious == session_module._HARMLESS - {"unknown"}


@pytest.mark.parametrize("encode", [json.dumps, msgspec.msgpack.encode])
def test_both_encodings_tell_an_unknown_type_from_an_unknown_value(encode):
    def heard(**message):
        return list(NativeClient().receive(encode(message)))

    assert heard(type="fireworks") == []
    with pytest.raises(UnknownValueError):
        heard(type="death", name="ana", cause="lava")
    with pytest.raises(ValueError, match="type"):
        heard(kind="state")


async def test_a_name_whose_addresses_all_refuse_is_explained_briefly(monkeypatch):
    with socket.socket() as first, socket.socket() as second:
        found = []
        for unused in first, second:
            unused.bind(("127.0.0.1", 0))
            found.append((socket.AF_INET, socket.SOCK_STREAM, 6, "", unused.getsockname()))
        link = Link(read_address("localhost"), print, print)
        monkeypatch.setattr(
            asyncio.get_running_loop(), "getaddrinfo", AsyncMock(return_value=found)
        )
        with pytest.raises(ConnectError, match=r": connection refused\.$"):
            await link.open()
