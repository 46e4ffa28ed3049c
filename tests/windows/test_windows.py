import json
import shlex
import socket
import struct
import subprocess

import httpx
import pytest

from tests.battlesnake.their_requests import request, snake
from tests.in_process import listener
from tests.processes import SNAKEHALL, free_port, is_listening, run, running, wait_for

pytestmark = pytest.mark.timeout(240, func_only=True)
INHERITED = "temper", "slash", "packet", "tictactoe"
BRAIN = (
    "import helper\ndef move(game):\n    print('蛇', game.tick)\n    return game.toward(game.food)"
)


@pytest.fixture
def brain(tmp_path):
    (tmp_path / "helper.py").touch()
    (tmp_path / "蛇.py").write_text(BRAIN)
    return "蛇.py"


def test_every_protocol_plays_after_resets_during_accept(serve, tmp_path):
    server = serve("".join(map(listener, INHERITED)))
    ports = {"native": server.port, "oxidar": server.port} | {
        name: server.ports[name] for name in INHERITED
    }
    for port in list(set(ports.values())) * 100:
        with socket.create_connection(("127.0.0.1", port)) as client:
            client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    for protocol, port in ports.items():
        flags = "--protocol", protocol, "--clients", 2, "--seconds", 2, "--json"
        report = json.loads(run("stress", f"127.0.0.1:{port}", *flags, cwd=tmp_path).stdout)
        assert report["successful_connections"] == 2 and (
            report["frames"] or report["total_requests"]
        ), report
    for path in "/", "/code", "/docs", "/static/any/snake/play.js", "/starters/go.zip":
        assert server.http.get(path).is_success
    taken = run(
        "serve", "--host", "127.0.0.1", "--port", server.port, "--data", "other", cwd=tmp_path
    )
    assert taken.stderr.startswith(
        f"Port {server.port} (the main port, set by --port) is already in use"
    )


async def test_a_brain_plays_online_reloads_and_enters_a_contest(serve, tmp_path, brain):
    server = serve(
        "[game]\ntick_ms = 50\n[rooms.contest]\ncontest = true\nmin_move_ms = 5\nmax_ticks = 20",
        routine=["crown"],
    )
    watcher = await server.connect()
    quiet = {"cwd": tmp_path, "stdout": subprocess.DEVNULL, "stdin": subprocess.DEVNULL}
    with running(*SNAKEHALL, "bot", brain, server.address, **quiet):
        await watcher.expect(
            "state", where=lambda state: state["snakes"] and state["snakes"][0]["score"]
        )
        (tmp_path / brain).write_text(
            "def move(game): return ['up', 'left'][game.direction in ('up', 'left')]"
        )
        await watcher.expect("state", where=lambda state: state["snakes"][0]["dir"] == 3)

    def contest():
        return server.http.get("/api/rooms/contest/contest").json()

    url = f"{server.url}/play/contest"
    with (
        running(*SNAKEHALL, "bot", brain, url, **quiet),
        running(*SNAKEHALL, "bot", "careful", url, **quiet),
    ):
        wait_for(
            lambda: sum(bool(row["rank"] and not row["bot"]) for row in contest()["ladder"]) == 2,
            120,
        )
        assert server.http.post("/api/rooms/contest/final").is_success
        assert wait_for(lambda: contest()["final"]["champion"], 60) == "careful"


@pytest.mark.timeout(900, func_only=True)  # the sandbox is compiled the first time
@pytest.mark.parametrize("flags", ["", "--trust"])
def test_a_tournament_with_prints_and_a_hang_pipes_utf_8(tmp_path, brain, flags):
    (tmp_path / "hangs.py").write_text("def move(game):\n    while True: pass")
    (tmp_path / "deep.py").write_text("def move(game):\n    return max(move(game) for _ in 'a')")
    (tmp_path / "peeks.py").write_text("open('helper.py')\ndef move(game): pass")
    options = f"hangs.py deep.py peeks.py careful --rules battle --games 2 --ticks 30 {flags}"
    args = "tournament", brain, *shlex.split(options)
    result = run(*args, "--json", "--report", "marks", cwd=tmp_path, timeout=600)
    faults = {
        entry["name"]: entry["first_fault"] for entry in json.loads(result.stdout)["standings"]
    }
    # Wine shows no CPU time of another process, so there the hang is taken for sleep.
    faulty = {name for name, fault in faults.items() if fault}
    assert faulty == ({"hangs", "deep"} if flags else {"hangs", "deep", "peeks"})
    assert "蛇 3" in (tmp_path / "marks/蛇.md").read_text()
    assert "蛇" in run(*args, cwd=tmp_path, timeout=300).stdout
    solo = run("solo", "--brain", brain, "--tick-ms", 0, "--rules", "battle", cwd=tmp_path)
    assert "Final score" in solo.stdout and "蛇 0" in solo.stderr


def test_a_starter_plays_with_no_server(tmp_path):
    run("new", "python", "my bot", cwd=tmp_path)
    options = shlex.split(
        "random --rules battle --games 2 --ticks 10 --move-ms 5000 --trust --json"
    )
    result = run("tournament", "my bot", *options, cwd=tmp_path, timeout=200)
    standings = json.loads(result.stdout)["standings"]
    assert [(each["games"], each["first_fault"]) for each in standings] == [(2, None)] * 2


@pytest.mark.parametrize("house_bot", [None, "careful"])
def test_a_brain_is_served_as_a_battlesnake_bot(tmp_path, brain, house_bot):
    port = free_port()
    args = "battlesnake", house_bot or brain, "--port", str(port)
    (tmp_path / brain).write_text("def move(game): return 'left'")
    # A safe move would take the food, and lose to the longer snake's head.
    ana = snake("ana", (1, 1), (1, 2), (1, 3))
    bo = snake("bo", (2, 0), (3, 0), (4, 0), (5, 0))
    body = request(ana, bo, food=[(1, 0)])
    with running(*SNAKEHALL, *args, cwd=tmp_path):
        wait_for(lambda: is_listening(port), 60)
        reply = httpx.post(f"http://127.0.0.1:{port}/move", json=body, trust_env=False, timeout=60)
        assert reply.json() == {"move": "left"}
        assert "is already in use" in run(*args, cwd=tmp_path).stderr
