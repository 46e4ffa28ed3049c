"""A whole contest between real programs, with the server killed on the ladder and in the final."""

import subprocess
import sys
from contextlib import ExitStack

from tests.battlesnake_bot import battlesnake_bot
from tests.processes import is_listening, run_forked, running, running_forked, wait_for

CONFIG = "[rooms.contest]\ncontest = true\nmin_move_ms = 25\nmove_ms = 2000\nmax_ticks = 6"
SDK_PROGRAM = """
import sys, snakehall
for game in (client := snakehall.connect(sys.argv[1], name="sdk", room="contest")):
    if game.toward(game.food) != game.direction:
        client.turn(game.toward(game.food))
"""


def test_from_sign_up_to_champion(serve, mode, tmp_path):
    server, names = serve(CONFIG, *mode), {"sdk", "starter", "file", "web"}
    url = f"{server.url}/play/contest"
    (tmp_path / "brain.py").write_text("def move(game): return game.toward(game.food)")
    run_forked("new", "python", "starter", "--server", url, cwd=tmp_path)

    def contest():
        return server.http.get("/api/rooms/contest/contest").json()

    def entrants_with(games):
        rows = {
            row["name"]: row
            for row in contest().get("ladder", ())
            if row["connected"] and not row["bot"]
        }
        return rows.keys() == names and min(row["games"] for row in rows.values()) >= games and rows

    def has_a_game_been_decided():
        duel = contest()["final"]["rounds"][0][0]
        return any(duel["wins"] + duel["given"])

    def crash():
        server.kill()
        wait_for(lambda: not is_listening(server.port))
        return serve(CONFIG, *mode, port=server.port)

    with battlesnake_bot() as bot, ExitStack() as programs:
        for command in (
            [sys.executable, "-c", SDK_PROGRAM, server.address],
            [sys.executable, "starter/bot.py", "starter"],
        ):
            programs.enter_context(running(*command, cwd=tmp_path, stderr=subprocess.DEVNULL))
        for arguments in (
            ["brain.py", url, "--name", "file", "--secret", "key"],
            [bot.url, url, "--name", "web"],
        ):
            programs.enter_context(running_forked("bot", *arguments, cwd=tmp_path))
        shown = wait_for(lambda: entrants_with(3), 40)
        server = crash()
        after = {row["name"]: row["games"] for row in wait_for(lambda: contest().get("ladder"))}
        assert all(after[name] >= row["games"] for name, row in shown.items())
        wait_for(lambda: entrants_with(7), 40)

        assert server.http.post("/api/rooms/contest/final", json={"best_of": 5}).is_success
        wait_for(has_a_game_been_decided)
        server.http.post("/api/rooms/contest/pause")
        shown = contest()["final"]
        record = server.http.get("/api/rooms/contest/entrant?name=sdk").json()
        server = crash()
        assert wait_for(lambda: contest().get("final")) == shown
        server.http.post("/api/rooms/contest/resume")
        champion = wait_for(lambda: contest()["final"]["champion"], 40)
    assert f'1,"{champion}"' in server.http.get("/api/results.csv").text
    assert server.http.get("/api/rooms/contest/ladder.csv").text.count("\n") == 8
    for game in record["recent"]:
        assert '"name":"sdk"' in server.http.get(f"/api/replays/{game['id']}.jsonl").text
    assert all(id.startswith("final-") for id in server.http.get("/api/replays").json())
    assert record["late_moves"] == 0
