"""A worker that overruns or dies costs nobody else a game."""

import os
import signal
import subprocess
import sys
from contextlib import closing
from functools import partial

import psutil
import pytest

from snakehall.cli.sandbox import prepare_sandbox
from snakehall.games.snake.rules import PRESETS
from snakehall.mistakes import MistakeError
from snakehall.players.python_brain import PythonBrain
from snakehall.players.sandbox.calls import BROUGHT_DOWN
from snakehall.pool.batch import Pool
from snakehall.pool.worker import Job
from snakehall.tournament.referee import Heat, Referee
from tests.in_process import PATIENCE_S
from tests.processes import wait_for
from tests.submissions import GREEDY, moving

HANGS = moving("while game.tick == 1: pass")


@pytest.fixture
def one_worker():
    with closing(Pool(1)) as workers:
        yield workers


def duel(anas_code):
    codes = {"bo": GREEDY, "ana": anas_code}
    brains = {
        name: PythonBrain(name, "brain.py", {"brain/brain.py": code.encode()})
        for name, code in codes.items()
    }
    prepare_sandbox(brains.values())
    referee = Referee(PRESETS["battle"], ticks=5, move_ms=60_000, url_ms=500)
    return Job(partial(referee.play, Heat(1, 1, brains, lucks=(1, 2))))


def faults_in(played):
    return {name: list(conduct.faults) for name, conduct in played.conducts.items()}


def test_the_backstop_ends_a_call_that_has_fuel_left(one_worker, monkeypatch):
    monkeypatch.setattr("snakehall.pool.worker.BACKSTOP_S", 0.3)
    monkeypatch.setattr("snakehall.pool.worker.BACKSTOP_FACTOR", 0)
    hung, later = one_worker.run([duel(HANGS), duel(GREEDY)])
    assert faults_in(hung) == {"bo": [], "ana": [BROUGHT_DOWN]}
    assert hung.conducts["ana"].answers == 1
    assert faults_in(later) == {"bo": [], "ana": []}


def test_a_worker_that_is_killed_blames_nobody_until_it_happens_again(one_worker):
    job = duel(HANGS)
    one_worker.start(job)
    for stops in 0, 1:
        (worker,) = one_worker._busy
        wait_for(lambda call=worker.call: call.most_ms and call.number == 4 and call.seed == 2)
        psutil.Process(worker._pid).kill()
        while worker in one_worker._busy:
            assert one_worker.wait() == []
        assert len(job.stops) == stops
    ((_, played),) = wait_for(one_worker.wait)
    assert faults_in(played) == {"bo": [], "ana": [BROUGHT_DOWN]}


def test_a_run_waits_for_the_jobs_of_one_that_was_left_unfinished(one_worker):
    assert next(one_worker.run([Job(int), Job(str)])) == 0
    assert list(one_worker.run([Job(list)])) == [[]]


def die():
    os.kill(os.getpid(), signal.SIGKILL)


@pytest.mark.parametrize("work", [die, sys.exit])
def test_a_job_that_no_worker_survives_is_given_up_and_not_waited_for(one_worker, work):
    with pytest.raises(MistakeError, match="was killed, and then another"):
        list(one_worker.run([Job(work)]))


def test_an_idle_worker_does_not_hold_up_a_command_that_was_interrupted_while_it_closed():
    script = "from snakehall.pool.batch import *; pool = Pool(1); list(pool.run([Job(int)]))"
    subprocess.run([sys.executable, "-c", script], check=True, timeout=PATIENCE_S)
