import json
import logging

import pytest
import websockets

from snakehall.protocols.oxidar import OxidarEncoder
from tests.in_process import TICKS, client_frame, names, read_frame, until


async def test_oxidar_from_spectator_to_crown(host):
    server = await host(
        "[game]\nsnake_win_length = 5\nboard_width = 12\nboard_height = "
        "1\nleaderboard_interval_ticks = 1"
    )
    client = await server.connect("/")
    server.tick()
    state = await client.receive()
    assert (state["type"], state["tick"], state["snakes"], len(state["food"])) == (
        "state",
        1,
        [],
        2,
    )
    assert await client.receive() == {"type": "leaderboard", "players": []}
    await client.send("turn", dir=0)
    assert (await client.receive())["msg"] == "spectators cannot send turns"
    await client.send("join", username="ana")
    await client.settle()
    server.tick(12)
    assert await client.expect("crown", past=TICKS) == {"type": "crown", "name": "ana", "crowns": 1}
    (snake,) = (await client.receive())["snakes"]
    assert snake.keys() == {"name", "body", "dir", "crowns", "color", "country"}
    assert (await client.receive())["players"] == [
        {"name": "ana", "crowns": 1, "length": 4, "alive": True, "country": None}
    ]


async def test_a_refused_join_can_be_retried(host):
    server = await host()
    await server.player("ana")
    client = await server.connect("/")
    for name, msg in ("ana", "username already connected"), ("", "empty username"):
        await client.send("join", username=name)
        error = await client.receive()
        assert error["msg"] == msg and '{"type": "join"' in error["hint"]
    await client.send("join", username="bo")
    await client.settle()
    server.tick()
    assert names(await client.receive()) == ["ana", "bo"]


@pytest.mark.parametrize("encoding", ["json", "msgpack"])
async def test_native_from_hello_to_leave(host, encoding):
    server = await host("[game]\nseed = 123456789")
    client = await server.connect(f"/ws/main?encoding={encoding}")
    hello = await client.receive()
    assert (hello["type"], hello["protocol"], hello["room"], hello["game"]) == (
        "hello",
        1,
        "main",
        "snake",
    )
    assert hello["rules"]["board_width"] == 64 and "123456789" not in str(hello)
    assert await client.join("ana") == {"type": "joined", "id": 0, "name": "ana"}
    client.binary = not client.binary
    await client.send("turn", dir="up")
    await client.send("ping", id=7)
    assert await client.receive() == {"type": "pong", "id": 7}
    server.tick()
    assert (await client.receive())["snakes"][0]["dir"] == 0
    await client.send("leave")
    assert await client.receive() == {"type": "left"}
    server.tick()
    assert names(await client.receive()) == []


async def test_deltas_follow_one_state_and_are_the_same_for_everyone(host):
    server = await host()
    early = await server.player("ana", "/ws/main?updates=delta")
    server.tick(2)
    late = await server.connect("/ws/main?updates=delta")
    server.tick(2)
    first = [await early.receive() for _ in range(4)]
    second = [await late.receive() for _ in range(3)]
    assert [m["type"] for m in first + second] == [
        "state",
        "delta",
        "delta",
        "delta",
        "hello",
        "state",
        "delta",
    ]
    assert first[-1] == second[-1]


async def test_a_frame_is_encoded_once_and_only_for_protocols_with_listeners(host, monkeypatch):
    server, calls = await host(), []
    encode = OxidarEncoder.state
    monkeypatch.setattr(OxidarEncoder, "state", lambda *args: calls.append(1) or encode(*args))
    await server.connect()
    server.tick(3)
    assert calls == []
    for _ in range(5):
        await server.connect("/")
    server.tick()
    calls.clear()
    server.tick(3)
    assert len(calls) == 3


async def test_a_secret_moves_a_seat_to_a_new_socket(host):
    server = await host()
    old = await server.player("ana", secret="key")
    new = await server.player("ana", secret="key")
    assert (await old.expect("error"))["code"] == "replaced"
    assert await old.close_code() == 1008
    server.tick()
    assert names(await new.receive()) == ["ana"]


@pytest.mark.parametrize(
    ("path", "code", "words"),
    [
        ("/ws/mian", "unknown_room", 'Did you mean "main"'),
        ("/ws/main?encoding=xml", "bad_address", "msgpack"),
    ],
)
async def test_a_wrong_address_is_explained(host, path, code, words):
    client = await (await host()).connect(path)
    error = await client.receive()
    assert error["code"] == code and words in error["hint"]
    assert await client.close_code() == 1008


async def test_an_unknown_path_is_a_404(host):
    with pytest.raises(websockets.InvalidStatus) as caught:
        await (await host()).connect("/socket.io/")
    assert caught.value.response.status_code == 404 and b"/ws/main" in caught.value.response.body


async def test_fragments_are_joined_and_text_must_be_utf8(host):
    reader, writer = await (await host()).raw_websocket()
    message = '{"type":"join","username":"é"}'.encode()
    writer.write(
        client_frame(message[:-3], 0x01)
        + client_frame(b"", 0x89)
        + client_frame(message[-3:], 0x80)
    )
    frames = [await read_frame(reader) for _ in range(3)]
    assert (1, '{"type":"joined","id":0,"name":"é"}'.encode()) in frames and (10, b"") in frames
    writer.write(client_frame(b"\xff"))
    assert "UTF-8" in json.loads((await read_frame(reader))[1])["hint"]
    assert (await read_frame(reader))[1][:2] == (1007).to_bytes(2)


@pytest.mark.parametrize(("trusted", "country"), [('["127.0.0.0/8"]', "US"), ("[]", None)])
async def test_forwarded_addresses_count_only_from_trusted_proxies(host, trusted, country):
    server = await host(f"[server]\ntrusted_proxies = {trusted}")
    client = await server.connect(additional_headers={"X-Forwarded-For": "1.0.16.1, 8.8.8.8"})
    await client.join("ana")
    server.tick()
    assert (await client.receive())["snakes"][0]["country"] == country


async def test_the_log_says_who_and_why_but_no_secret(host, caplog):
    caplog.set_level(logging.DEBUG, "snakehall")
    server = await host()
    ana = await server.player("ana", secret="hunter2")
    await (await server.connect()).join("ana")
    await ana.socket.close()
    await until(lambda: "left" in caplog.text)
    for words in (
        '"ana" (native, 127.0.0.1) joined',
        "refused: username already connected",
        "secret='***'",
    ):
        assert words in caplog.text
    assert "hunter2" not in caplog.text
