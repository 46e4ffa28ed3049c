import contextlib
import random

import pytest
import websockets

from tests.processes import run_forked

CROWN_MILL = (
    "[game]\ntick_ms = 5\nboard_width = 8\nboard_height = 1\nsnake_start_length = "
    "1\nsnake_win_length = 2"
)


async def test_no_announced_crown_is_lost_to_kill_9_and_the_round_carries_on(serve):
    chance, told, last_tick, round_id = random.Random(1), 0, 0, None
    for _ in range(3):
        server = serve(CROWN_MILL, routine=["crown"])
        if not round_id:
            started = server.http.post(
                "/api/rooms/main/rounds", json={"seconds": 600, "countdown_s": 0}
            )
            round_id = started.json()["status"]["round"]["id"]
        stored = server.http.get("/api/standings").json()["main"]
        assert sum(entry["crowns"] for entry in stored) >= told
        if told:
            assert (await (await server.connect()).join("ana"))["code"] == "wrong_secret"
        ana = await server.player("ana", secret="key")
        state = await ana.expect("state", where=lambda state: state["snakes"])
        assert state["snakes"][0]["crowns"] >= told and state["tick"] > last_tick
        assert state["status"]["round"]["id"] == round_id

        told = (await ana.expect("crown"))["crowns"]
        with contextlib.suppress(websockets.ConnectionClosed):
            for countdown in range(chance.randrange(60), -1000, -1):
                if countdown == 0:
                    server.kill()
                message = await ana.receive()
                told, last_tick = message.get("crowns", told), message.get("tick", last_tick)

    server = serve(CROWN_MILL, routine=["crown"])
    watcher = await server.connect()
    server.http.delete("/api/rooms/main/rounds")
    result = await watcher.expect("result")
    server.kill()
    server = serve(CROWN_MILL, routine=["crown"])
    assert result["standings"][0]["crowns"] >= told
    assert server.http.get("/api/results.json").json()[0]["standings"] == result["standings"]
    assert server.http.get(f"/api/replays/{round_id}.jsonl").text.count('"type":"crown"') >= told


def test_one_server_per_folder_and_a_token_that_only_admin_shows(serve, tmp_path):
    unset = {"SNAKEHALL_ADMIN_TOKEN": ""}
    assert "no token" in run_forked("admin", cwd=tmp_path, env=unset).stderr
    server = serve(env=unset)
    file = tmp_path / "snakehall-data/admin-token"
    token = file.read_text()
    assert file.stat().st_mode & 0o777 == 0o600 and token not in server.output
    assert (
        run_forked("admin", cwd=tmp_path, env=unset).stdout == f"{server.url}/admin#token={token}\n"
    )
    shortcut = file.with_name("admin.html")
    assert shortcut.as_uri() in server.output
    assert f"url={server.url}/admin#token={token}" in shortcut.read_text()
    assert shortcut.stat().st_mode & 0o777 == 0o600
    assert server.http.get("/api/overview").status_code == 401
    assert server.http.get("/api/overview", headers={"Authorization": f"Bearer {token}"}).is_success

    second = run_forked("serve", "--host", "127.0.0.1", "--port", "0", cwd=tmp_path)
    assert second.returncode == 1 and second.stderr.startswith("Another Snakehall is using")
    assert run_forked("admin", cwd=tmp_path, env=unset).stdout.startswith(server.url)


async def sees_the_room_carry_on(player, crowns):
    """Reads through a reopening, on one connection: no tick or crown may go back."""
    tick = (await player.expect("state"))["tick"]
    reopened_at, ticks = tick + 5000, 30
    while ticks:
        message = await player.expect("state", "crown", "error")
        if message["type"] == "state":
            assert message["tick"] > tick
            tick = message["tick"]
            ticks -= tick > reopened_at and bool(message["snakes"])
        else:
            assert message["crowns"] > crowns
            crowns = message["crowns"]


@pytest.mark.parametrize("ending", ["stop", "kill"])
async def test_a_match_and_its_secrets_survive_the_server(serve, mode, ending):
    server = serve("", *mode)
    ana = await server.player("ana", "/ws/tictactoe", ["waiting"], secret="a", keep=True)
    bo = await server.player("bo", "/ws/tictactoe", secret="b")
    await ana.send("click", cell=4)
    await bo.expect("match", where=lambda match: match["turn"] == "o")
    getattr(server, ending)()
    server = serve("", *mode)
    bo = await server.connect("/ws/tictactoe")
    assert (await bo.join("bo", secret="guess"))["code"] == "name_taken"
    await bo.join("bo", secret="b")
    # On Redis, a join that came while the room had no owner is answered twice.
    match = await bo.expect("match", past=["joined"])
    assert (match["board"], match["you"]) == ("....x....", "o") and match["away_s"] <= 30


async def test_a_new_name_keeps_its_match_secret_and_total_through_kill_9(serve, mode):
    routine = ["waiting", "match"]
    server = serve("", *mode)
    ana = await server.player("Ana", "/ws/tictactoe", routine, secret="a", keep=True)
    bo = await server.player("bo", "/ws/tictactoe", routine, secret="b")
    for player, cell in (ana, 0), (bo, 3), (ana, 1), (bo, 4), (ana, 2):
        await player.send("click", cell=cell)
        await player.expect(
            "match", where=lambda match, cell=cell: match["board"][cell] != ".", past=["joined"]
        )
    await ana.send("rename", username="Anna")
    assert await ana.expect("joined") == {"type": "joined", "id": 0, "name": "Anna"}
    server.kill()

    server = serve("", *mode)
    ana = await server.connect("/ws/tictactoe", routine)
    assert (await ana.join("Ana", secret="a", renaming="Anna"))["name"] == "Anna"
    match = await ana.expect("match", past=["joined"])
    assert (match["x"], match["winner"]) == ("Anna", "x")
    assert server.http.get("/api/standings").json()["tictactoe"] == [{"name": "Anna", "crowns": 1}]

    # Once she has left, her total stays under her last name.
    await ana.send("leave")
    await ana.expect("left", past=["joined"])
    cy = await server.player("cy", "/ws/tictactoe", routine, secret="c")
    await cy.send("rename", username="Ana")
    assert (await cy.expect("joined"))["name"] == "Ana"
    assert server.http.get("/api/standings").json()["tictactoe"] == [{"name": "Anna", "crowns": 1}]
