"""A server's workers."""

import asyncio
import os
from contextlib import closing
from functools import partial

import psutil
import pytest

from snakehall.mistakes import MistakeError
from snakehall.players.sandbox import readiness
from snakehall.pool import crew as crew_module
from snakehall.pool.crew import Crew
from snakehall.rooms.errands import Urgency
from tests.in_process import until
from tests.luck import let_workers_compete
from tests.pool.jobs import fail_to_prepare, is_not_ready, wait_for_file


@pytest.fixture
def crew():
    with closing(Crew(1)) as crew:
        yield crew


async def test_a_long_game_holds_up_nobody_who_is_waiting_and_both_give_way(crew, tmp_path):
    game = asyncio.create_task(crew.do(Urgency.LADDER, partial(wait_for_file, tmp_path / "go"), ""))
    quick = psutil.Process(await crew.do(Urgency.QUICK, os.getpid, ""))
    assert not game.done()
    (tmp_path / "go").touch()
    await game

    ladder = psutil.Process(int((tmp_path / "go.pids").read_text()))
    server = psutil.Process()
    assert server.nice() < quick.nice() < ladder.nice()
    assert len(ladder.cpu_affinity()) == max(len(server.cpu_affinity()) - 1, 1)


async def test_an_idle_worker_is_ended(crew, monkeypatch):
    monkeypatch.setattr(crew_module, "IDLE_S", 0)
    pid = await crew.do(Urgency.QUICK, os.getpid, "")
    await until(lambda: not psutil.pid_exists(pid))


async def test_past_the_memory_budget_a_large_worker_is_ended_and_nobody_is_blamed(
    crew, tmp_path, monkeypatch
):
    let_workers_compete(monkeypatch.setattr)
    monkeypatch.setattr(crew_module, "MEMORY_BUDGET_BYTES", 100 << 20)
    monkeypatch.setattr(crew_module, "_LARGE_BYTES", 100 << 20)
    job = asyncio.create_task(
        crew.do(Urgency.LADDER, partial(wait_for_file, tmp_path / "go", 120), "")
    )
    pids = tmp_path / "go.pids"
    await until(lambda: pids.exists() and len(pids.read_text().split()) >= 3)
    (tmp_path / "go").touch()
    await job


async def test_it_says_that_it_is_preparing_the_sandbox_and_tries_again_if_that_fails(
    crew, tmp_path, monkeypatch
):
    monkeypatch.setattr(readiness, "is_ready", is_not_ready)
    monkeypatch.setattr(readiness, "make_ready", fail_to_prepare)
    with pytest.raises(MistakeError, match="could not prepare"):
        await crew.prepare()
    assert crew.hosting == "preparing"

    monkeypatch.setattr(readiness, "make_ready", partial(wait_for_file, tmp_path / "go"))
    preparing = asyncio.create_task(crew.prepare())
    await until((tmp_path / "go.pids").exists)
    assert crew.hosting == "preparing"
    (tmp_path / "go").touch()
    await preparing
    assert crew.hosting == "on"
