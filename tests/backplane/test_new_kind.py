from functools import partial

from tests import nim
from tests.forked import script_afresh


async def test_a_game_added_through_the_table_plays_is_saved_and_is_restored(serve, mode):
    serve = partial(serve, main=partial(script_afresh, nim.__file__))
    server = serve("[rooms.nim]\nstones = 4", *mode)
    ana = await server.connect("/ws/nim")
    assert (await ana.expect("hello"))["rules"]["stones"] == 4
    await ana.expect("heap")
    await ana.join("ana", secret="key")
    for move, fields, code in ("take", {"stones": 9}, "malformed"), ("again", {}, "wrong_game"):
        await ana.send(move, **fields)
        assert (await ana.expect("error"))["code"] == code
    await ana.send("take", stones=3)
    await ana.send("take", stones=1)
    heard = [await ana.receive() for _ in range(4)]
    assert [m.get("stones", m) for m in heard] == [1, {"type": "won", "crowns": 1}, 0, 4]
    await ana.send("take", stones=2)
    await ana.expect("heap")

    assert server.stop() == 0
    server = serve("[rooms.nim]\nstones = 4", *mode)
    ana = await server.connect("/ws/nim")
    assert (await ana.expect("heap"))["stones"] == 2
    assert (await ana.join("ana"))["code"] == "wrong_secret"
    await ana.join("ana", secret="key")
    await ana.send("take", stones=2)
    assert (await ana.expect("won"))["crowns"] == 2
    assert server.http.get("/api/standings").json()["nim"] == [{"name": "ana", "crowns": 2}]
    assert [record["game"] for record in server.http.get("/api/results.json").json()] == ["nim"] * 2
    rooms = {room["name"]: room for room in server.http.get("/api/rooms").json()}
    assert rooms["nim"]["summary"] == "Take the last of 4 stones."
    assert server.http.post("/api/rooms/nim/refill").is_success
    assert "for nim rooms" in server.http.post("/api/rooms/main/refill").text
