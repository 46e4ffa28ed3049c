import os
import signal
import subprocess
from pathlib import Path

import pytest

from snakehall.mistakes import MistakeError
from snakehall.server.config import read_config
from snakehall.server.serve import serve_with_workers
from tests.e2e.test_crashes import CROWN_MILL, sees_the_room_carry_on
from tests.processes import SNAKEHALL, wait_for


def is_running(pid):
    status = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return status.stdout.strip()[:1] not in ("", "Z")


def shared_memory():
    return set(Path("/dev/shm").glob("*snake*")) | set(Path("/dev/shm").glob("psm_*"))


async def test_a_killed_worker_is_replaced_and_its_player_resumes(serve):
    server = serve(CROWN_MILL, "--workers", "1", routine=["crown"])
    ana = await server.player("ana")
    told = (await ana.expect("crown"))["crowns"]
    os.kill(server.child("worker 1"), signal.SIGKILL)
    await ana.close_code()
    again = await server.player("ana")
    state = await again.expect("state", where=lambda state: state["snakes"])
    assert state["snakes"][0]["crowns"] >= told


async def test_a_killed_game_process_carries_on_and_clients_stay_seated(serve):
    server = serve(CROWN_MILL, "--workers", "2", routine=["crown"])
    ana = await server.player("ana", secret="key")
    told = (await ana.expect("crown"))["crowns"]
    os.kill(server.child("game process"), signal.SIGKILL)
    await sees_the_room_carry_on(ana, told)
    assert server.http.get("/health").text == "ok"
    assert (await (await server.connect()).join("ana", secret="guess"))["code"] == "name_taken"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
async def test_nothing_outlives_the_master(serve, number):
    # A fork skips Python's own shutdown, so one of the endings has a real process.
    command = SNAKEHALL if number == signal.SIGTERM else None
    before, server = shared_memory(), serve("", "--workers", "2", command=command)
    children = [server.child(title) for title in ("game process", "worker 1", "worker 2")]
    ana = await server.player("ana")
    assert all(map(is_running, children))
    server.popen.send_signal(number)
    assert await ana.close_code() == 1001
    assert server.popen.wait(20) == (-number if number == signal.SIGKILL else 0)
    wait_for(lambda: not any(map(is_running, children)))
    assert shared_memory() == before


def test_a_platform_without_fork_gets_a_clear_error(monkeypatch, tmp_path):
    monkeypatch.delattr(os, "fork")
    with pytest.raises(MistakeError, match="platform"):
        serve_with_workers(read_config({}), tmp_path, False, 2)
