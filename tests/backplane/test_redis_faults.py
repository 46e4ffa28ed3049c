import asyncio
import re
import shlex
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgspec
import pytest

from tests.e2e.test_crashes import CROWN_MILL, sees_the_room_carry_on
from tests.in_process import names
from tests.processes import run_forked, wait_for

pytestmark = pytest.mark.needs("redis-server")
ROOMS = ["main", "race", "arena", "survival", "tictactoe", "contest"]


async def owner_and_other(serve, redis_server, config=CROWN_MILL):
    """A room with someone in it stays where it is, so the first node keeps `main`."""
    owner = serve(config, "--redis", redis_server.url, routine=["crown"])
    local = await owner.player("local", secret="key")
    other = serve(config, "--redis", redis_server.url, routine=["crown"])
    return owner, local, other


async def test_when_an_owner_dies_its_room_carries_on_and_its_players_resume_elsewhere(
    serve, redis_server
):
    owner, local, other = await owner_and_other(serve, redis_server)
    wait_for(lambda: len({redis_server.owner(room) for room in ROOMS} - {""}) == 2)
    told = (await local.expect("crown"))["crowns"]
    watcher = await other.connect()
    await watcher.expect("state")
    owner.kill()
    await watcher.expect("state", where=lambda state: state["tick"] > 10_000)
    resumed = await other.player("local", secret="key")
    state = await resumed.expect("state", where=lambda state: state["snakes"])
    assert state["snakes"][0]["crowns"] >= told
    wait_for(lambda: len(other.http.get("/api/rooms").json()) == len(ROOMS))


async def test_when_another_node_dies_its_seats_are_held(serve, redis_server):
    owner, local, other = await owner_and_other(serve, redis_server, "[game]\ntick_ms = 20")
    await other.player("remote")
    await local.expect("state", where=lambda state: "remote" in names(state))
    other.kill()
    await local.expect("state", where=lambda state: names(state) == ["local"])
    await owner.player("remote")


async def test_an_owner_frozen_past_its_lease_publishes_nothing_when_it_wakes(serve, redis_server):
    owner, local, other = await owner_and_other(serve, redis_server)
    watcher = await other.connect()
    other.http.post("/api/rooms/main/rounds", json={"seconds": 600, "countdown_s": 0})
    await watcher.expect("crown")
    first_owner = redis_server.owner("main")
    owner.popen.send_signal(signal.SIGSTOP)
    tick = (await watcher.expect("state", where=lambda state: state["tick"] > 10_000))["tick"]
    owner.popen.send_signal(signal.SIGCONT)
    await local.expect("state", where=lambda state: state["tick"] > tick and state["snakes"])
    assert [(await watcher.expect("state"))["tick"] for _ in range(200)] == list(
        range(tick + 1, tick + 201)
    )
    assert redis_server.owner("main") != first_owner
    owner.http.delete("/api/rooms/main/rounds")
    assert await watcher.expect("result") == await local.expect("result")
    assert len(owner.http.get("/api/results.json").json()) == 1


async def test_two_nodes_that_start_at_once_run_one_room(serve, redis_server):
    with ThreadPoolExecutor() as pool:
        nodes = list(
            pool.map(lambda _: serve("[game]\ntick_ms = 20", "--redis", redis_server.url), range(2))
        )
    players = [await node.player(name) for node, name in zip(nodes, "ab", strict=True)]
    first = await players[1].expect("state", where=lambda state: len(state["snakes"]) == 2)
    assert first == await players[0].expect(
        "state", where=lambda state: state["tick"] == first["tick"]
    )


async def test_play_resumes_when_redis_is_back_even_empty(serve, redis_server):
    owner, local, other = await owner_and_other(serve, redis_server)
    told = (await local.expect("crown"))["crowns"]
    redis_server.kill()
    for node in owner, other:
        wait_for(lambda node=node: "Redis" in node.http.get("/health").text)
    early = await other.connect("/ws/arena")
    await early.send("join", username="early")
    redis_server.start()
    await sees_the_room_carry_on(local, told)
    await early.expect("joined")
    signed_in = other.http.post("/api/members/sign-in", json={"name": "local", "secret": "key"})
    assert signed_in.json()["rooms"] == ["main"]
    assert owner.http.get("/health").text == other.http.get("/health").text == "ok"
    assert "hunter2" not in owner.output + other.output


async def test_a_node_that_stops_hands_its_rooms_over(serve, redis_server):
    owner, _, other = await owner_and_other(
        serve, redis_server, CROWN_MILL.replace("height = 1", "height = 2")
    )
    remote = await other.player("remote")
    await remote.expect("state")
    first_owner = redis_server.owner("main")
    assert await asyncio.to_thread(owner.stop) == 0
    assert first_owner not in map(redis_server.owner, ROOMS)
    await remote.expect(
        "state", where=lambda state: state["tick"] > 10_000 and names(state) == ["remote"]
    )


def test_what_stops_a_node_from_starting(serve, redis_server, tmp_path):
    def refusal(url):
        args = shlex.split("serve quiet.toml --host 127.0.0.1 --port 0 --redis")
        result = run_forked(*args, url, cwd=tmp_path)
        assert (result.returncode, result.stderr.count("\n")) == (1, 1)
        assert "hunter" not in result.stderr
        return result.stderr

    (tmp_path / "quiet.toml").write_text("listeners = []\n[server]\nhealth_port = 0")
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        assert "is not available" in refusal(
            f"redis://:hunter2@127.0.0.1:{unused.getsockname()[1]}"
        )
    assert "password" in refusal(redis_server.url.replace("hunter2", "hunter3"))
    assert "percent-encoded" in refusal("redis://:hunter/2@127.0.0.1")
    redis_server.client.config_set("appendonly", "no")
    assert '"appendonly yes"' in refusal(redis_server.url)
    assert redis_server.client.keys() == []
    serve(
        "[rooms.race]\ntick_ms = 100", "--redis", redis_server.url, server="redis_may_forget = true"
    )
    redis_server.client.config_set("appendonly", "yes")
    assert "differ from those of the running nodes, in: race." in refusal(redis_server.url)
    redis_server.client.set("snakehall:version", 3)
    assert "newer" in refusal(redis_server.url)


async def test_a_node_ignores_what_it_cannot_decode(serve, redis_server):
    owner, local, other = await owner_and_other(serve, redis_server, "[game]\ntick_ms = 20")
    unknown = {"type": "Command", "room": "main", "sender": ["x", 1], "action": {"type": "Fly"}}
    for name in "all", "gone", "room:main", f"node:{redis_server.owner('main')}":
        for junk in b"\xc1\xff", b"\x91" * 50_000, msgspec.msgpack.encode(unknown):
            redis_server.client.publish(f"snakehall:1:db3:{name}", junk)
    await other.player("remote")
    state = await local.expect("state", where=lambda state: "remote" in names(state))
    assert state["tick"] < 10_000 and owner.http.get("/health").text == "ok"
    wait_for(lambda: "Ignored an unreadable message" in owner.output)


async def test_an_unreadable_checkpoint_is_kept_in_redis(serve, redis_server):
    redis_server.client.set("snakehall:1:checkpoint:main", b"\xc1 junk")
    server = serve("", "--redis", redis_server.url)
    await server.player("ana")
    (key,) = redis_server.client.keys("*unreadable*")
    assert redis_server.client.get(key) == b"\xc1 junk"
    assert key.decode() in server.http.get("/api/overview").json()["problem"]


async def test_redis_keeps_the_newest_replays_that_fit(serve, redis_server):
    for age in range(5):
        redis_server.client.set(f"snakehall:1:replay:old-{age}", bytes(2000))
        redis_server.client.zadd("snakehall:1:replays", {f"old-{age}": 10 - age})
    server = serve("", "--redis", redis_server.url, server="max_replay_bytes = 5500")
    id = server.http.post("/api/rooms/main/rounds").json()["status"]["round"]["id"]
    assert server.http.get("/api/replays").json() == [id, "old-0", "old-1"]
    assert len(redis_server.client.keys("snakehall:1:replay:*")) == 3


def test_a_redis_that_will_not_say_whether_it_remembers_is_used_with_a_warning(serve, redis_server):
    redis_server.client.execute_command("ACL", "SETUSER", "default", "-info")
    server = serve("", "--redis", redis_server.url)
    assert server.http.get("/health").text == "ok"
    wait_for(lambda: "will not say whether it keeps an append-only file" in server.output)


async def test_the_manuals_acl_is_enough(serve, redis_server):
    (line,) = re.findall(
        r"(?m)^ACL SETUSER .*", (Path(__file__).parents[2] / "docs/scaling.md").read_text()
    )
    redis_server.client.execute_command(*line.replace("db0", "db3").split())
    server = serve("", "--redis", redis_server.url.replace(":hunter2", "snakehall:PASSWORD"))
    ana = await server.player("ana")
    assert server.http.post("/api/rooms", json={"name": "cup"}).is_success
    server.http.post("/api/rooms/main/rounds", json={"seconds": 0.1, "countdown_s": 0})
    assert server.http.get(f"/replay/{(await ana.expect('result'))['id']}").is_success
    assert redis_server.client.acl_log() == []
