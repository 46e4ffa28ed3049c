"""One suite for all three backplanes. `one` and `two` are two nodes on Redis, else the same."""

import asyncio
import csv
import io
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from mcp import Client

from snakehall.client.address import read_address
from snakehall.client.session import Session
from snakehall.replays.state import State
from tests.in_process import listener, names, until
from tests.processes import RedisServer, start_process, wait_for

CONFIG = (
    "[game]\ntick_ms = 20\nboard_width = 38\nboard_height = 38\n"
    "[rooms.mill]\ntick_ms = 10\nboard_width = 8\nboard_height = 2\nsnake_start_length = "
    "1\nsnake_win_length = 2\nfood_count = 12\n"
    + "".join(listener(protocol, "main") for protocol in ("temper", "slash", "packet"))
    + listener("tictactoe")
)


class Cluster:
    def __init__(self, one, two, mode):
        self.one, self.two, self.mode = one, two, mode
        self.peers = []

    def listing(self):
        return [
            connection
            for connection in self.two.http.get("/api/connections").json()
            if connection["open"]
        ]

    async def apart(self, path, routine=()):
        """Two connections that are not on the same gateway, if there are two gateways."""
        first = await self.one.connect(path, routine)
        await first.expect("hello")
        await first.join("marker")
        for _ in range(200):
            second = await self.two.connect(path, routine)
            await second.join("probe")
            gateways = {
                c["id"].split("/")[0] for c in self.listing() if c["name"] in ("marker", "probe")
            }
            await second.send("leave")
            await second.expect("left")
            if len(gateways) == 2 or self.mode == "local":
                await first.send("leave")
                await first.expect("left")
                self.peers += first, second
                return first, second
            await second.socket.close()
        raise AssertionError("every connection went to one worker")


@pytest.fixture(
    scope="module",
    params=["local", "workers", pytest.param("redis", marks=pytest.mark.needs("redis-server"))],
)
def cluster(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    with ExitStack() as stack:
        flags = ["--workers", "2"] if request.param == "workers" else []
        if request.param == "redis":
            redis = RedisServer(folder)
            stack.callback(redis.kill)
            flags = ["--redis", redis.url]
        one = stack.enter_context(start_process(folder, CONFIG, *flags, server="max_rooms = 9"))
        two = (
            stack.enter_context(start_process(folder, CONFIG, *flags, server="max_rooms = 9"))
            if request.param == "redis"
            else one
        )
        yield Cluster(one, two, request.param)
        assert (one.stop(), two.stop()) == (0, 0)
        assert "hunter2" not in one.output + two.output


@pytest.fixture(autouse=True)
async def hang_up(cluster):
    """A room that is still followed would go on ticking through the tests to come."""
    yield
    while cluster.peers:
        await cluster.peers.pop().socket.close()


async def test_five_protocols_see_each_other(cluster):
    latest, running = {}, []
    for n, protocol in enumerate(["native", "oxidar", "temper", "slash", "packet"]):
        node = (cluster.one, cluster.two)[n % 2]
        address = read_address(f"127.0.0.1:{node.ports.get(protocol, node.port)}", "main", protocol)

        def receive(message, protocol=protocol):
            if isinstance(message, State):
                latest[protocol] = len(message.snakes)

        running.append(asyncio.create_task(Session(address, f"via-{protocol}").run(receive)))
    await until(lambda: list(latest.values()) == [5] * 5)
    for task in running:
        task.cancel()


async def test_frames_come_in_order_and_a_secret_moves_a_seat_between_gateways(cluster):
    first, second = await cluster.apart("/ws/main?updates=delta")
    await first.join("ana", secret="key")
    ticks = [(await second.expect("state", "delta"))["tick"] for _ in range(20)]
    assert ticks == list(range(ticks[0], ticks[0] + 20))
    assert (await second.join("ana", secret="guess"))["code"] == "name_taken"
    assert (await second.join("ana", secret="key"))["type"] == "joined"
    assert (await first.expect("error"))["code"] == "replaced"
    await second.send("leave")
    await second.expect("left")


async def test_tictactoe_pairs_across_gateways_and_keeps_the_result(cluster):
    players = await cluster.apart("/ws/tictactoe", ["waiting", "match", "opponent_left"])
    await players[0].join("xena")
    await players[1].join("otto")
    for n, cell in enumerate([0, 3, 1, 4, 2]):
        await players[n % 2].expect("match", where=lambda match: match["turn"] == match["you"])
        await players[n % 2].send("click", cell=cell)
    await players[1].expect("match", where=lambda match: match["winner"] == "x")
    assert cluster.one.http.get("/api/standings").json()["tictactoe"] == [
        {"name": "xena", "crowns": 1}
    ]
    await players[0].socket.close()
    await players[1].expect("opponent_left")
    await players[1].socket.close()


async def test_a_round_its_export_and_its_replay(cluster):
    zoe = await cluster.one.player("zoë", "/ws/mill", ["crown"])
    assert cluster.two.http.post(
        "/api/rooms/mill/rounds", json={"seconds": 0.5, "countdown_s": 0}
    ).is_success
    result = await zoe.expect("result")
    for node in cluster.one, cluster.two:
        (row,) = csv.DictReader(io.StringIO(node.http.get("/api/results.csv?game=snake").text))
        assert (row["name"], int(row["crowns"])) == ("zoë", result["standings"][0]["crowns"])
        assert node.http.get("/api/replays").json() == [result["id"]]
        lines = node.http.get(f"/api/replays/{result['id']}.jsonl").text.splitlines()
        assert json.loads(lines[-2]) == result
    await zoe.socket.close()


async def test_rooms_are_created_controlled_and_closed_from_anywhere(cluster):
    assert (
        cluster.one.http.post("/api/rooms", json={"name": "finals", "tick_ms": 20}).status_code
        == 201
    )
    wait_for(
        lambda: "finals" in [room["name"] for room in cluster.two.http.get("/api/rooms").json()]
    )
    kicked, stays = await cluster.apart("/ws/finals")
    await kicked.join("kim")
    for node in cluster.one, cluster.two:
        assert node.http.post("/api/rooms/finals/bots", json={"name": "greedy"}).is_success
    assert cluster.two.http.post("/api/kick", json={"room": "finals", "name": "kim"}).is_success
    assert (await kicked.expect("error"))["code"] == "kicked"
    await stays.expect(
        "state", where=lambda state: names(state) == ["greedy-bot-1", "greedy-bot-2"]
    )
    assert cluster.one.http.delete("/api/rooms/finals").is_success
    assert (await stays.expect("error"))["code"] == "room_closed"


async def test_health_metrics_and_mcp(cluster):
    watchers = await cluster.apart("/ws/arena")
    for node in cluster.one, cluster.two:
        assert node.http.get("/health").text == "ok"
        metrics = node.http.get("/metrics").text
        assert float(metrics.split('snakehall_connections{protocol="native"} ')[1].split()[0]) >= 2
        assert 'snakehall_tick_seconds_count{room="arena"}' in metrics
        async with Client(f"{node.url}/mcp") as client:
            assert '"tick"' in (await client.call_tool("test_connection", {})).content[0].text
            assert (
                '"width":80'
                in (await client.call_tool("get_state", {"room": "arena"})).content[0].text
            )
    for watcher in watchers:
        await watcher.socket.close()


async def test_a_room_closed_in_mid_round_gives_its_result_and_is_new_when_made_again(cluster):
    table = {"name": "heat", "tick_ms": 10, "board_width": 8, "board_height": 2, "food_count": 12}
    table |= {"snake_start_length": 1, "snake_win_length": 2}

    def create():
        assert cluster.one.http.post("/api/rooms", json=table).status_code == 201
        wait_for(lambda: "heat" in cluster.two.http.get("/api/standings").json())
        wait_for(lambda: cluster.two.http.get("/api/rooms").text.count('"name":"heat"'))

    create()
    player, watcher = await cluster.apart("/ws/heat", routine=["crown"])
    cluster.one.http.post("/api/rooms/heat/rounds", json={"countdown_s": 0}).raise_for_status()
    await player.join("ana", secret="old")
    await player.expect("crown", where=lambda crown: crown["name"] == "ana")
    cluster.one.http.post("/api/rooms/heat/pause").raise_for_status()
    cluster.two.http.delete("/api/rooms/heat").raise_for_status()
    for peer in player, watcher:
        result = await peer.expect("result")
        assert (await peer.expect("error"))["code"] == "room_closed"
    all_time = cluster.two.http.get("/api/standings").json()["heat"]
    assert {"name": "ana", "crowns": result["standings"][0]["crowns"]} in all_time

    table["snake_win_length"] = 0
    create()
    stranger = await cluster.two.player("ana", "/ws/heat", secret="new")
    state = await stranger.expect("state", where=lambda state: state["snakes"])
    assert (state["snakes"][0]["crowns"], state["status"]["paused"]) == (0, False)
    assert cluster.one.http.get("/api/standings").json()["heat"] == all_time
    assert result["id"] in cluster.one.http.get("/api/results.csv").text
    cluster.two.http.delete("/api/rooms/heat").raise_for_status()


def test_rooms_made_at_once_stay_within_the_limit(cluster):
    def create(number):
        node = (cluster.one, cluster.two)[number % 2]
        return node.http.post("/api/rooms", json={"name": f"rush-{number}"}).status_code

    with ThreadPoolExecutor(20) as pool:
        statuses = list(pool.map(create, range(20)))
    assert sorted(statuses) == [201] * 2 + [409] * 18
