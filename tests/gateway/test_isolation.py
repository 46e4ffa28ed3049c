"""No client can spoil the game for another."""

import asyncio
import json

import pytest

from tests.in_process import client_frame, listener, names, read_frame, until

JOIN = client_frame(b'{"type":"join","username":"sleeper"}')
# States of about 40 KB, which fill a socket's buffers within a few ticks.
HEAVY = (
    "[game]\nboard_width = 1024\nboard_height = 20\nseed = 1\nfood_count = "
    "4000\nsnake_win_length = 0\n"
)


async def test_a_sleeping_laptop_is_dropped_within_30_s_and_its_seat_held(host):
    server = await host()
    _, writer = await server.raw_websocket()
    writer.write(JOIN)
    awake = await server.player("awake")
    await until(lambda: server.room().seats.playing == 2)
    for second in range(30):
        server.clock.advance(1)
        await awake.settle()
        assert second > 18 or server.room().seats.playing == 2
    assert [c.seat.name for c in server.gateway.connections.values()] == ["awake"]
    assert server.room().seats.is_held(server.room().seats.named("sleeper"))
    await server.player("sleeper")


async def test_a_bot_at_a_breakpoint_stays_seated_with_keepalive_off(host):
    server = await host("[server]\nkeepalive_s = 0")
    _, writer = await server.raw_websocket()
    writer.write(JOIN)
    await until(lambda: server.room().seats.playing)
    server.clock.advance(300)
    assert server.room().seats.playing == 1


async def test_one_stalled_reader_among_twenty(host):
    server = await host(HEAVY + 'edges = "kill"\n[server]\nkeepalive_s = 0')
    reader, writer = await server.raw_websocket()
    writer.transport.pause_reading()
    (stalled,) = server.gateway.connections.values()
    others = [await server.player(f"p{n}", "/ws/main?updates=delta") for n in range(19)]
    for tick in range(1, 61):
        if tick == 30:
            await others[0].send("turn", dir="up")
            await others[0].settle()
        server.tick()
        assert [
            (await other.expect("state", "delta", past=["leaderboard", "death"]))["tick"]
            for other in others
        ] == [tick] * 19
        assert stalled.transport.get_write_buffer_size() < 100_000
    assert stalled.writer.frames_skipped > 30

    writer.transport.resume_reading()
    heard = []
    while not any(message.get("name") == "p0" for message in heard):
        heard.append(json.loads((await read_frame(reader))[1]))
    await until(lambda: not stalled.writer.backed_up)
    server.tick()
    while (message := json.loads((await read_frame(reader))[1])).get("tick", 0) <= 30:
        pass
    assert (message["type"], message["tick"]) == ("state", 61)


async def test_a_delta_client_that_was_skipped_gets_a_whole_state(host):
    server = await host()
    client = await server.player("ana", "/ws/main?updates=delta")
    (connection,) = server.gateway.connections.values()
    server.tick()
    connection.pause_writing()
    connection.resume_writing()
    server.tick()
    connection.pause_writing()
    server.tick()
    connection.resume_writing()
    server.tick(2)
    heard = [await client.receive() for _ in range(4)]
    assert [(m["type"], m["tick"]) for m in heard] == [
        ("state", 1),
        ("delta", 2),
        ("state", 4),
        ("delta", 5),
    ]


async def test_a_client_that_asks_but_never_reads_is_closed(host):
    server = await host(HEAVY + "[server]\nmax_backlog_bytes = 2000")
    _, writer = await server.raw_websocket()
    writer.transport.pause_reading()
    server.tick(20)
    writer.write(client_frame(b"nonsense") * 100)
    await until(lambda: not server.gateway.connections)


async def test_the_silent_and_the_vanished_go_unnoticed(host):
    server = await host()
    reader, _ = await server.tcp()
    half_reader, half = await server.tcp()
    half.write(b"GET /ws/main HTTP/1.1\r\nUpgrade: web")
    quitter, stayer = await server.player("quitter"), await server.player("stayer")
    quitter.socket.transport.abort()
    await until(lambda: server.room().seats.playing == 1)
    server.tick(51)
    states = [await stayer.expect("state", past=["leaderboard"]) for _ in range(51)]
    assert [state["tick"] for state in states] == list(range(1, 52))
    assert names(states[-1]) == ["stayer"]
    assert b"handshake_timeout_s" in await reader.read() and b" 408 " in await half_reader.read()


async def test_the_message_rate(host):
    server = await host()
    client = await server.connect()
    for id in range(210):
        await client.send("ping", id=id)
    answers = [await client.expect("pong", "error") for _ in range(201)]
    assert answers[199]["id"] == 199 and answers[200]["code"] == "too_fast"
    await client.settle()
    server.clock.advance(1)
    await client.send("ping", id=-1)
    assert (await client.expect("pong", "error", past=["state"]))["id"] == -1


@pytest.mark.parametrize(
    "frame", [client_frame(b"{}"), client_frame(b"", 0x89)], ids=["messages", "pings"]
)
async def test_a_flood_is_closed(host, frame):
    server = await host()
    reader, writer = await server.raw_websocket()
    writer.write(frame * 20_000)
    assert b'"code":"flooding"' in await reader.read()


@pytest.mark.parametrize(
    ("size", "answer"), [(65_536, "pong"), (65_537, "error"), (655_360, "error")]
)
async def test_the_message_size(host, size, answer):
    client = await (await host()).connect()
    await client.socket.send('{"type":"ping"}'.ljust(size))
    message = await client.expect("pong", "error")
    assert message["type"] == answer
    if answer == "error":
        assert "max_message_bytes" in message["hint"] and await client.close_code() == 1009


@pytest.mark.parametrize("key", ["max_connections", "max_connections_per_address"])
async def test_the_connection_limits_cover_every_port_and_spare_http(host, key):
    server = await host(f"[server]\n{key} = 2\n" + listener("packet"))
    first, _ = await server.connect(), await server.connect("/")
    third = await server.connect()
    assert f"({key})" in (await third.receive())["hint"] and await third.close_code() == 1013
    reader, _ = await server.tcp("packet")
    assert bytes(byte ^ 0x5A for byte in (await reader.read())[8:]) == b"Server Full"
    assert (await server.http.get("/health")).text == "ok"
    await first.socket.close()
    await until(lambda: len(server.gateway.connections) == 1)
    await server.player("ana")


async def test_idle_sockets_make_way(host):
    server = await host("[server]\nmax_http_connections = 5")
    idle = [await server.tcp() for _ in range(12)]
    await server.player("ana")
    assert await idle[0][0].read() == b"" and len(server.gateway.pending) <= 5


async def test_a_class_behind_one_address_fits_the_defaults(host):
    server = await host()
    await asyncio.gather(*(server.player(f"p{n}", "/ws/survival") for n in range(60)))
    assert server.room("survival").seats.playing == 60


async def test_a_fault_in_one_room_spares_the_others(host, caplog):
    server = await host()
    broken, healthy = await server.player("ana", "/ws/arena"), await server.player("bo")

    def fail(*_):
        raise RuntimeError("on purpose")

    server.room("arena").game.step = server.room("arena")._play = fail
    await broken.send("respawn")
    await broken.settle()
    server.tick(3)
    assert [(await healthy.receive())["tick"] for _ in range(3)] == [1, 2, 3]
    assert "arena: a fault in a tick" in caplog.text and "handling a Respawn" in caplog.text


async def test_an_empty_room_sleeps(host):
    server = await host()
    client = await server.player("ana")
    server.tick(2)
    await client.socket.close()
    await until(lambda: not server.gateway.connections and not len(server.gateway.pending))
    server.clock.advance(100)
    assert (server.room().tick, server.room("race").tick, server.clock.pending) == (2, 0, 0)
