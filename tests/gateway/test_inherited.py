"""The older protocols over real sockets, read with no code of ours."""

import socket
import struct

from snakehall.games.snake.hazards import Border
from tests.in_process import listener, names, until

LOGIN, HEARTBEAT = bytes.fromhex("0000000000010000"), bytes.fromhex("0000000000080000")


async def read_slash(reader):
    async def numbers(count):
        return list(struct.unpack(f">{count}i", await reader.readexactly(4 * count)))

    tag = (await reader.readexactly(2)).decode()
    if tag == "/U":
        return tag, (await numbers(1))[0]
    items = []
    for _ in range((await numbers(1))[0] if tag in ("/S", "/F") else 0):
        items.append(await numbers(3))
        if tag == "/S":
            items[-1] += await numbers(2 * items[-1][1])
    return tag, items


async def read_packet(reader):
    length, opcode, checksum = struct.unpack(">IHH", await reader.readexactly(8))
    payload = bytes(byte ^ 0x5A for byte in await reader.readexactly(length))
    assert checksum == sum(payload) % 65536
    return opcode, payload


async def lines(reader, count):
    return [(await reader.readline()).decode().removesuffix("\n") for _ in range(count)]


async def test_five_protocols_meet_in_one_room(host):
    server = await host(
        "[game]\nboard_width = 38\nboard_height = 38\nseed = 1\n"
        + "".join(listener(protocol, "main") for protocol in ("temper", "slash", "packet"))
    )
    native, oxidar = await server.player("nat"), await server.connect("/")
    await oxidar.send("join", username="oxi")
    temper = await server.connect("/", port=server.ports["temper"])
    await temper.socket.send("join")
    (slash, _), (packet, packet_out) = await server.tcp("slash"), await server.tcp("packet")
    packet_out.write(LOGIN)
    await until(lambda: server.room().seats.playing == 5)
    server.tick()

    state = await native.receive()
    heads = {snake["id"]: snake["body"][0] for snake in state["snakes"]}
    assert len(heads) == 5 and names(await oxidar.receive()) == names(state)
    rows = (await temper.socket.recv()).removeprefix("\x1b[2J\x1b[H").split("\r\n")
    assert [rows[y + 1][x + 1] for x, y in heads.values()] == list("@#$%&")
    (_, own_id), (_, snakes) = await read_slash(slash), await read_slash(slash)
    assert {snake[0]: snake[3:5] for snake in snakes} == heads and snakes[own_id][2] == 0
    assert (await read_packet(packet))[0] == 2
    cells = struct.unpack("<1600i", (await read_packet(packet))[1])
    assert [cells[(y + 1) * 40 + x + 1] for x, y in heads.values()] == [10, 11, 12, 13, 14]


async def test_slash_from_a_win_to_a_death(host):
    server = await host("[rooms.race]\nsnake_win_length = 4\nseed = 2\n" + listener("slash"))
    winner, _ = await server.tcp("slash")
    assert await read_slash(winner) == ("/U", 0)
    other, _ = await server.tcp("slash")
    assert await read_slash(other) == ("/U", 1)
    game = server.room("race").game
    game.food.cells[game.snakes[0].body[0][0], game.snakes[0].body[0][1] - 1] = None
    server.tick(120, "race")
    for reader, id, verdict in (winner, 0, "/W"), (other, 1, "/R"):
        heard = [await read_slash(reader)]
        while heard[-1][0] != "/L":
            heard.append(await read_slash(reader))
        assert [tag for tag, _ in heard[:5]] == ["/S", "/F", verdict, "/F", "/S"]
        assert all(id in [snake[0] for snake in snakes] for tag, snakes in heard if tag == "/S")
        assert await reader.read() == b""


async def test_packet_from_login_to_death(host):
    server = await host(listener("packet"))
    await server.connect("/ws/survival")
    reader, writer = await server.tcp("packet")
    await until(lambda: len(server.gateway.connections) == 2)
    server.tick(2)
    writer.write(HEARTBEAT + LOGIN)
    assert [await read_packet(reader) for _ in range(2)] == [(9, b""), (2, bytes(4))]
    server.tick(40)
    while (packet := await read_packet(reader))[0] == 4:
        assert 10 in struct.unpack("<1600i", packet[1])
    assert packet == (7, b"") and await reader.read() == b""


async def test_packet_ends_after_ten_silent_seconds(host):
    server = await host(listener("packet"))
    reader, writer = await server.tcp("packet")
    await until(lambda: server.gateway.connections)
    server.clock.advance(9)
    writer.write(HEARTBEAT)
    await read_packet(reader)
    server.clock.advance(9.9)
    assert server.gateway.connections
    server.clock.advance(0.2)
    assert (await read_packet(reader))[0] == 5 and await reader.read() == b""


async def test_tempers_first_message_decides(host):
    server = await host(listener("temper"))
    watcher, player = [await server.connect("/", port=server.ports["temper"]) for _ in range(2)]
    for client, messages in (watcher, ["spectate", "u"]), (player, ["u", "nonsense"]):
        for message in messages:
            await client.socket.send(message)
        await client.settle()
    server.tick()
    picture = await watcher.socket.recv()
    assert picture == await player.socket.recv() and picture.endswith("#\r\nP0 @: 0  Playing\r\n")


async def test_netcat_plays_a_native_client_while_a_spectator_watches(host):
    server = await host(listener("tictactoe"))
    watcher = await server.connect("/ws/tictactoe")
    reader, writer = await server.tcp("tictactoe")
    writer.write(b"PING\r\nclick:0\n")
    assert (await lines(reader, 2))[0] == "pong"
    ana = await server.player("ana", "/ws/tictactoe")
    assert await lines(reader, 2) == ["match-found:x", "your-turn"]
    for cell, reply in (0, 3), (1, 4):
        writer.write(b"click:%d\n" % cell)
        await ana.expect("match", where=lambda match: match["turn"] == "o")
        await ana.send("click", cell=reply)
        assert (await lines(reader, 4))[1::2] == ["their-turn", "your-turn"]
    writer.write(b"click:4\nclick:2\nagain\n")
    hint, *rest = await lines(reader, 3)
    assert hint.startswith("hint:") and rest == ["board:111220000", "winner:012"]
    server.tick(room="tictactoe")
    (match,) = (await watcher.expect("matches"))["matches"]
    assert (match["o"], match["winner"], match["line"]) == ("ana", "x", [0, 1, 2])
    assert (await (await server.connect("/ws/tictactoe")).expect("matches"))["count"] == 1
    await ana.send("again")
    assert await lines(reader, 2) == ["board:000000000", "your-turn"]
    await ana.socket.close()
    assert await reader.read() == b"opponent-disconnected\n"


async def test_raw_sockets_get_nodelay_keepalive_and_the_rate_limit(host):
    server = await host(listener("tictactoe"))
    reader, writer = await server.tcp("tictactoe")
    (connection,) = (await until(lambda: server.gateway.connections)).values()
    accepted = connection.transport.get_extra_info("socket")
    assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
    assert accepted.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)
    writer.write(b"ping\n" * 5000)
    answers = (await reader.read()).decode().splitlines()
    assert answers.count("pong") == 200 and "10 times the limit" in answers[-1]


async def test_netcat_hears_only_that_a_kept_opponent_has_gone(host):
    server = await host(listener("tictactoe"))
    ana = await server.player("ana", "/ws/tictactoe", secret="key", keep=True)
    reader, _ = await server.tcp("tictactoe")
    assert await lines(reader, 2) == ["match-found:o", "their-turn"]
    await ana.socket.close()
    await until(lambda: len(server.gateway.connections) == 1)
    server.clock.advance(30.2)
    assert await reader.read() == b"opponent-disconnected\n"


async def test_a_protocol_draws_hazards_or_is_refused(host, caplog):
    server = await host('[game]\nrules = "royale"\nseed = 1\n' + listener("temper", "main"))
    assert "it cannot show health" in caplog.text
    temper = await server.connect("/", port=server.ports["temper"])
    await temper.socket.send("spectate")
    await temper.settle()
    server.room().game.hazards.place(Border(margins=(0, 0, 0, 2)))
    server.tick()
    while "#::   " not in await temper.socket.recv():
        server.tick()

    oxidar = await server.connect("/")
    assert "cannot show hazards" in (await oxidar.expect("error"))["hint"]
    assert "cannot show hazards" in caplog.text
    main = next(room for room in await server.admin("GET", "/rooms") if room["name"] == "main")
    assert [way_in["protocol"] for way_in in main["addresses"]] == ["native", "temper"]
