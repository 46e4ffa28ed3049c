"""What a release stored opens whole. The fixtures are described in tests/released."""

import base64
import io
import json
import shutil
from pathlib import Path

import pytest

from snakehall.rooms.snake.frames import State
from snakehall.rooms.snake.replays import play_back

RELEASE = Path(__file__).parents[1] / "released/508608f"


def within(old, new):
    """Whether all that was served then is served now. Maps may have gained keys."""
    if isinstance(old, dict):
        return all(key in new and within(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(within, old, new))
    return old == new


def fill_redis(client):
    for key, kind, value in (
        json.loads(line).values()
        for line in (RELEASE / "redis-keys.jsonl").read_text("utf-8").splitlines()
    ):
        match kind:
            case "string":
                client.set(key, base64.b64decode(value))
            case "hash":
                client.hset(key, mapping=value)
            case "list":
                client.rpush(key, *value)
            case "zset":
                client.zadd(key, value)


@pytest.fixture(params=["data", pytest.param("redis", marks=pytest.mark.needs("redis-server"))])
def released(request, serve, tmp_path):
    """Starts a server on what the release stored, and gives what the release served."""
    flags = []
    if request.param == "data":
        shutil.copytree(RELEASE / "data", tmp_path / "snakehall-data")
    else:
        redis = request.getfixturevalue("redis_server")
        fill_redis(redis.client)
        flags = ["--redis", redis.url]
    served = json.loads((RELEASE / f"{request.param}-served.json").read_text("utf-8"))
    return lambda: serve((RELEASE / "rooms.toml").read_text(), *flags), served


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
