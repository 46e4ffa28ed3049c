"""What the release aab006b stored opens whole, and again once it has been saved anew."""

import hashlib

import pytest

from snakehall import read_replay
from tests.storage.releases import STORES, by_name, lay_out, within

WHO_IS_THERE = {"players", "bots", "held", "full", "connected"}
WHERE_IT_IS = {"play_url", "addresses"}


@pytest.fixture(params=STORES)
def released(request):
    start, served = lay_out("aab006b", request)
    start().stop()
    return start(), served


def stored_part(row):
    return {key: value for key, value in row.items() if key not in WHO_IS_THERE | WHERE_IT_IS}


async def refusal(server, name, room, secret="guess"):
    return (await (await server.connect(f"/ws/{room}")).join(name, secret=secret)).get("code")


async def test_rooms_results_replays_and_names(released, tmp_path):
    server, served = released
    get = server.http.get
    rooms = {room["name"]: room for room in get("/api/rooms").json()}
    assert rooms.keys() == {room["name"] for room in served["rooms"]}
    for room in served["rooms"]:
        room["rules"].pop("max_entrants", None)  # it was always max_players
        assert within(room["rules"], rooms[room["name"]]["rules"]), room["name"]
        assert room["preset"] == rooms[room["name"]]["preset"]
    assert (rooms["battle"]["preset"], rooms["contest"]["preset"]) == ("crowns", "race")
    assert "contest" not in rooms["contest"]["rules"]

    assert within(served["standings"], get("/api/standings").json())
    assert get("/api/results.json").json() == served["results"]
    assert get("/api/results.csv").text == served["results_csv"]
    assert sorted(get("/api/replays").json()) == sorted(served["listed_replays"])
    for id, digest in served["replays"].items():
        assert hashlib.sha256(get(f"/api/replays/{id}.jsonl").content).hexdigest() == digest

    (battle,) = (id for id in served["replays"] if "-duels-" in id)
    path = tmp_path / "battle.jsonl.gz"
    path.write_bytes(get(f"/api/replays/{battle}.jsonl.gz").content)
    games = list(read_replay(path, "careful-bot-1"))
    assert len(games) >= 20
    assert games[0].health == 100

    assert within({"problem": None, "removed": ["rudeword"]}, get("/api/overview").json())
    assert await refusal(server, "rudeword", "main") == "invalid_name"
    assert await refusal(server, "ana", "main") == "wrong_secret"
    assert await refusal(server, "dee", "cup") == "wrong_secret"
    ana = await server.player("ana", secret="open sesame", keep=True)
    state = await ana.expect("state", where=lambda state: state["snakes"], past=["crown"])
    assert state["snakes"][0]["crowns"] >= 1


async def test_the_ladder_and_a_final_that_plays_on(released):
    server, served = released

    def contest():
        return server.http.get("/api/rooms/cup/contest").json()

    stored_rows = map(stored_part, served["contest"]["ladder"])
    assert within(by_name(stored_rows), by_name(contest()["ladder"]))
    assert within(served["contest"]["final"], contest()["final"])
    for name, record in served["entrants"].items():
        now = server.http.get("/api/rooms/cup/entrant", params={"name": name}).json()
        assert within(stored_part(record), now)
    assert await refusal(server, "newcomer", "cup") == "at_capacity"
    assert await refusal(server, "zoë", "cup") == "wrong_secret"

    secrets = {"ana": "open sesame", "zoë": "sésame", "bo": None}
    finalists = {
        name: await server.player(name, "/ws/cup", secret=secret)
        for name, secret in secrets.items()
    }
    server.http.post("/api/rooms/cup/resume").raise_for_status()
    start = await finalists["bo"].expect("game_start")
    assert set(start["names"]) == set(served["contest"]["final"]["rounds"][0][1]["names"])


async def test_a_held_match(released):
    server, served = released
    ana = await server.player("ana", "/ws/tictactoe", secret="open sesame", keep=True)
    assert within(served["match"], await ana.expect("match"))
    bo = await server.player("bo", "/ws/tictactoe", secret="bo's", keep=True)
    await ana.send("click", cell=8)
    await bo.expect("match", where=lambda match: match["board"] == "o...x...x")


def test_a_stored_name_can_save_code_with_its_old_secret(released):
    server, _ = released
    claim = {"name": "zoë", "secret": "sésame"}
    assert server.http.post("/api/rooms/cup/brains/save", json=claim | {"code": "a"}).is_success
    assert server.http.post("/api/rooms/cup/brains/open", json=claim).json()["code"] == "a"
