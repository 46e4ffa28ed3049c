"""What the release 508608f stored opens whole."""

import io

import pytest

from snakehall.replays.files import play_back
from snakehall.replays.state import State
from tests.storage.releases import STORES, lay_out, within


@pytest.fixture(params=STORES)
def released(request):
    return lay_out("508608f", request)


async def test_it_opens_whole_and_again_once_it_has_been_saved_anew(released):
    start, served = released
    start().stop()
    server = start()
    get = server.http.get
    assert within(served["rooms"], [r for r in get("/api/rooms").json() if r["name"] != "contest"])
    assert within(served["standings"], get("/api/standings").json())
    assert get("/api/results.json").json() == served["results"]
    assert get("/api/results.csv").text == served["results_csv"]
    assert within({"problem": None, "blocked": ["203.0.113.9"]}, get("/api/overview").json())
    assert sorted(get("/api/replays").json()) == sorted(served["replays"])
    for id, lines in served["replays"].items():
        assert get(f"/api/replays/{id}.jsonl").text.count("\n") >= lines
        file = io.BytesIO(get(f"/api/replays/{id}.jsonl.gz").content)
        assert sum(isinstance(message, State) for message in play_back(file)) >= 20

    assert (await (await server.connect()).join("ana", secret="guess"))["code"] == "wrong_secret"
    ana, _ = await server.player("ana", secret="open sesame"), await server.player("zoë")
    state = await ana.expect("state", where=lambda state: len(state["snakes"]) == 2)
    assert state["tick"] > served["state"].pop("tick") and within(served["state"], state)
    server.http.delete("/api/rooms/main/rounds")
    result = await ana.expect("result")
    assert result["standings"] == served["state"]["status"]["round"]["leaders"]

    finals = await server.connect("/ws/finals")
    bots = (await finals.expect("state"))["snakes"]
    assert [bot["name"] for bot in bots] == ["greedy-bot-1", "careful-bot-2"]


async def test_a_room_that_the_release_closed_is_new_when_it_is_made_again(released):
    server = released[0]()
    for name in "scrapped", "race":
        server.http.post("/api/rooms", json={"name": name}).raise_for_status()
        stranger = await server.player("gone", f"/ws/{name}", secret="new")
        assert not (await stranger.expect("state"))["status"]["paused"]
