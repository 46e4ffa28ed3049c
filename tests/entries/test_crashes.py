"""Entries on every backplane, through kill -9 of a worker, of the server and of a node."""

import subprocess
import sys

import psutil
import pytest

from tests.entries.hall import BRIEF, Hall
from tests.processes import is_listening, running, wait_for
from tests.submissions import GREEDY

SDK_PROGRAM = """
import sys, snakehall
for game in (client := snakehall.connect(sys.argv[1], name="program", room="contest")):
    client.turn(game.toward(game.food))
"""


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_entries_outlast_a_killed_worker_and_a_killed_server(serve, mode):
    hall = Hall(serve(BRIEF, *mode, own_workers=True))
    hall.enter("ana", GREEDY)
    games = hall.wait_for_games("ana", 5)["games"]
    for worker in wait_for(hall.server.workers):
        worker.kill()
    hall.enter("bo", GREEDY)
    hall.wait_for_games("bo", 1)
    assert hall.entry_of("ana")["error"] == hall.entry_of("bo")["error"] == ""

    hall.enter("cy", GREEDY)
    workers = hall.server.workers()
    hall.server.kill()
    wait_for(lambda: all(map(has_ended, workers)))
    wait_for(lambda: not is_listening(hall.server.port))
    hall = Hall(serve(BRIEF, *mode))
    assert wait_for(hall.rows)["ana"]["games"] >= games
    assert hall.wait_for_games("cy", 5)["hosted"]


@pytest.mark.needs("redis-server")
def test_another_node_plays_the_entries_of_one_that_is_killed(serve, redis_server):
    first = Hall(serve(BRIEF, "--redis", redis_server.url, own_workers=True))
    wait_for(lambda: redis_server.owner("contest"))
    second = Hall(serve(BRIEF, "--redis", redis_server.url, own_workers=True))
    second.order("pause")
    second.enter("ana", GREEDY)
    holder, other = (first, second) if first.server.workers() else (second, first)
    assert other.server.workers() == []

    holder.server.kill()
    wait_for(other.rows)
    other.order("resume")
    other.wait_for_games("ana", 5)
    assert other.entry_of("ana")["code"] == GREEDY


def test_a_final_among_absent_pupils_and_one_program(serve, tmp_path):
    hall = Hall(serve(BRIEF))
    pupils = ["ana", "bo", "cy"]
    for name in pupils:
        hall.enter(name, GREEDY)
    command = sys.executable, "-c", SDK_PROGRAM, hall.server.address
    with running(*command, cwd=tmp_path, stderr=subprocess.DEVNULL):
        for name in *pupils, "program":
            hall.wait_for_games(name, 1)
        hall.order("final", best_of=1)
        champion = wait_for(lambda: hall.contest()["final"]["champion"], 60)
    duels = [duel for stage in hall.contest()["final"]["rounds"] for duel in stage]
    assert {name for duel in duels for name in duel["names"]} == {*pupils, "program"}
    assert not any(duel["forfeit"] for duel in duels)
    assert f'1,"{champion}"' in hall.server.http.get("/api/results.csv").text
