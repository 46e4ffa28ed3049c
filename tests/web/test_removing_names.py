import gzip
import io
import json

from snakehall.replays.files import play_back
from snakehall.runtime.name_search import MOST_FOUND, names_like
from tests.in_process import TICKS, until

RUDE = 'ru"de'
MILL = (
    "[game]\ntick_ms = 30\nboard_width = 8\nboard_height = 2\nsnake_start_length = 1\n"
    "snake_win_length = 2\nfood_count = 9\non_win = 'restart'\nrestart_pause_ms = 0"
)
EVENTS = ["crown", "restart", "result"]


async def test_a_removed_name_is_gone_from_all_but_the_export_until_it_is_restored(serve, mode):
    server = serve(MILL, *mode, routine=EVENTS)
    http = server.http
    rude, ana = await server.player(RUDE, secret="key"), await server.player("ana")
    id = http.post("/api/rooms/main/rounds", json={"countdown_s": 0}).json()["status"]["round"][
        "id"
    ]
    await rude.expect("state", where=lambda state: state["status"]["round"])
    await rude.expect("crown", where=lambda crown: crown["name"] == RUDE)

    assert http.get("/api/names?like=RU").json()["similar"] == [RUDE]
    assert http.post("/api/names/remove", json={"name": RUDE + "\u200b"}).json()["found"]
    assert (await rude.expect("error"))["code"] == "kicked"
    http.delete("/api/rooms/main/rounds")
    assert [p["name"] for p in (await ana.expect("result"))["standings"]] == ["ana"]
    server.stop()
    server = serve(MILL, *mode, routine=EVENTS)
    http = server.http
    for room in "main", "tictactoe":
        assert (await (await server.connect(f"/ws/{room}")).join(RUDE))["code"] == "invalid_name"

    def mentions():
        paths = "rooms", "standings", f"replays/{id}.jsonl", "results.json"
        texts = [http.get(f"/api/{path}").text for path in paths]
        texts.append(gzip.decompress(http.get(f"/api/replays/{id}.jsonl.gz").content).decode())
        return [json.dumps(RUDE) in text for text in texts]

    assert mentions() == [False, False, False, True, False]
    assert RUDE not in http.get("/api/replays.json").json()["replays"][0]["winners"]
    assert list(play_back(io.BytesIO(http.get(f"/api/replays/{id}.jsonl.gz").content)))
    assert http.post("/api/names/restore", json={"name": RUDE}).is_success
    assert mentions()[1:] == [True] * 4
    assert http.get("/api/names?like=RU").json()["similar"] == [RUDE]
    assert (await (await server.connect()).join(RUDE, secret="guess"))["code"] == "wrong_secret"
    assert http.post("/api/names/remove", json={"name": " "}).status_code == 400


async def similar_names(server):
    return (await server.admin("GET", "/names?like=rudeword"))["similar"]


async def test_removing_a_name_that_nobody_has_says_so_and_still_refuses_it(host):
    server = await host()
    await server.player("RudeWord")

    answer = await server.admin("POST", "/names/remove", name="rudeword")
    assert answer == {"found": False, "removed": False, "similar": ["RudeWord"]}
    assert (await (await server.connect()).join("rudeword"))["code"] == "invalid_name"

    await server.admin("POST", "/names/remove", name="RudeWord")
    answer = await server.admin("GET", "/names?like=rudeword")
    assert answer == {"found": False, "removed": True, "similar": []}
    await server.admin("GET", "/names?like=%20", 400)


async def test_nobody_takes_a_removed_name_by_renaming(host):
    server = await host()
    await server.admin("POST", "/names/remove", name="rudeword")
    ana = await server.player("ana", secret="key")
    await ana.send("rename", username="rudeword")
    assert (await ana.expect("error"))["code"] == "invalid_name"
    wish = {"name": "ana", "secret": "key", "new_name": "rudeword"}
    assert (await server.http.post("/api/members/rename", json=wish)).status_code == 400


async def test_a_name_is_found_in_a_round_that_it_has_left_and_then_in_the_result(host):
    server = await host("[game]\nfood_count = 0")
    rude = await server.player("RudeWord")
    await server.admin("POST", "/rooms/main/rounds", countdown_s=0)
    server.tick()
    await rude.send("leave")
    await until(lambda: not server.room().seats.by_id)
    assert await similar_names(server) == ["RudeWord"]

    await server.admin("DELETE", "/rooms/main")
    assert await similar_names(server) == ["RudeWord"]


async def test_a_name_is_found_in_the_all_time_standings_of_a_closed_room(host):
    server = await host(MILL)
    await server.player("RudeWord")
    while not server.room().seats.named("RudeWord").crowns:
        server.tick()
    await server.admin("DELETE", "/rooms/main")
    assert await server.admin("GET", "/results.json") == []
    assert await similar_names(server) == ["RudeWord"]


async def test_a_name_is_found_on_a_ladder_that_it_has_left(host):
    server = await host()
    rude = await server.player("RudeWord", "/ws/contest", TICKS)
    room = server.room("contest")
    room._ladder.careers[room.roster.named("RudeWord").id].games = 1
    await rude.send("leave")
    await until(lambda: not room.seats.named("RudeWord"))
    assert await similar_names(server) == ["RudeWord"]


async def test_a_kept_name_is_found(host):
    server = await host()
    await server.player("RudeWord", secret="key")
    await server.admin("POST", "/names/remove", name="RudeWord")
    await server.admin("POST", "/names/restore", name="RudeWord")
    assert not server.room().seats.by_id
    assert await similar_names(server) == ["RudeWord"]


async def test_a_former_name_is_found_after_a_restart(serve):
    server = serve()
    rude = await server.player("RudeWord", secret="key")
    await rude.send("rename", username="polite")
    await rude.expect("joined")
    server.stop()
    assert serve().http.get("/api/names?like=rudeword").json()["similar"] == ["RudeWord"]


def test_the_very_name_comes_first_however_many_are_like_it():
    names = [f"A{number}" for number in range(100)] + ["A", "a"]
    found = names_like("a", names, removed={"A0"})
    assert found[:3] == ["a", "A", "A1"]
    assert len(found) == MOST_FOUND
