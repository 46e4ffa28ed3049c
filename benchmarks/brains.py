"""Brains: the look-ahead, the expert, and what a tournament's turn costs."""

import copy
import ctypes
import gc
import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import psutil

import snakehall
from snakehall.brains import house_bots
from snakehall.brains.directions import heading_of
from snakehall.brains.game import Game
from snakehall.brains.house_bots import HOUSE_BOTS, careful, greedy
from snakehall.brains.loading import LoadedBrain
from snakehall.games.snake.rules import PRESETS
from snakehall.match.match import Match
from snakehall.match.player import gather_moves
from snakehall.players.python_brain import PythonBrain
from snakehall.players.sandbox.player import SandboxedBrain
from snakehall.players.sources import BrainSource, HouseSource
from snakehall.programs.any_brain import find_brain
from snakehall.tournament.referee import Heat, Played, Referee

from .servers import SNAKEHALL, Server, spread

BRAIN = """
def move(game):
    rivals = [snake.head for snake in game.others if len(snake.body) >= len(game.body)]
    def cost(way):
        cell = game.next_cell(way)
        at_risk = any(game.distance(cell, head) == 1 for head in rivals)
        return at_risk, game.distance(cell, game.food or cell)
    return min(game.safe_moves(), key=cost, default=None)
"""
_WORKLOADS = {
    "expert": Path(house_bots.expert.__file__).read_text(),
    "careful": Path(house_bots.careful.__file__).read_text()
    + "\nonce = move\ndef move(game): [once(game) for _ in range(500)]",
    "floats": "import math\ndef move(game): sum(math.sqrt(n) * 1.5 for n in range(200_000))",
    "dicts": "def move(game): sorted({(n % 97, n // 97): n for n in range(50_000)}.items())",
    "big numbers": "def move(game): sum(n * n % 7 for n in range(300_000))",
}
_SEARCHER = """
positions = 0

def value(game, depth):
    global positions
    positions += 1
    if not game.alive or not game.others:
        return 1000 if game.alive else -1000
    moves = game.safe_moves()
    if depth == 0 or not moves:
        return 10 * len(game.body) + len(moves) - game.distance(game.food or game.head)
    return max(worst(game, way, depth) for way in moves)

def worst(game, way, depth):
    rival = game.others[0].name
    replies = game.seen_by(rival).safe_moves() or [None]
    return min(value(game.after({game.me.name: way, rival: it}), depth - 1) for it in replies)

def move(game):
    best = max(game.safe_moves(), key=lambda way: worst(game, way, 4), default=None)
    print(positions)
    return best
"""
_PIPES = """
import os
pipes = []
for _ in range(4):
    (asked, ask), (hear, answer) = os.pipe(), os.pipe()
    if not os.fork():
        for _ in range(20_000):
            os.write(answer, os.read(asked, 512)[:1])
        os._exit(0)
    pipes.append((ask, hear))
for _ in range(20_000):
    for ask, _ in pipes:
        os.write(ask, bytes(200))
    for _, hear in pipes:
        os.read(hear, 1)
for _ in pipes:
    os.wait()
"""


def run_counting_cpu(*command: str, **options: Any) -> tuple[float, str]:
    """Its CPU seconds, with those of all its descendants, and its output."""
    ctypes.CDLL(None).prctl(36, 1, 0, 0, 0)  # orphans become our children, and are counted
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    others = set(psutil.Process().children())
    output = subprocess.check_output(command, text=True, **options)
    while orphans := set(psutil.Process().children()) - others:
        psutil.wait_procs(orphans)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, output


def pipe_round_trip_us() -> float:
    """The CPU that it takes to ask four processes and hear from each."""
    return run_counting_cpu(sys.executable, "-S", "-c", _PIPES)[0] / 20_000 * 1e6


def _timed(work: Callable[..., object], *arguments: object) -> float:
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


async def look_ahead(peers: Sequence[Server]) -> None:
    """`after` for two snakes on 11x11, beside the engine's own tick, in the same positions"""
    ratios = []
    afters_us = []
    for seed in range(20):
        match = Match(PRESETS["battle"], "ab", seed)
        afters, ticks = [], []
        while not match.over:
            moves = {name: careful.move(Game(match.position, name)) or "up" for name in "ab"}
            afters.append(partial(Game(match.position, "a").after, moves))
            engine = copy.deepcopy(match.engine, {id(match.rules): match.rules})
            for snake, way in zip(engine.snakes.values(), moves.values(), strict=True):
                snake.turn(heading_of(way), can_reverse=True)
            ticks.append(partial(engine.step, 200))
            match.step(moves)
        gc.collect()
        if seed % 2:
            after_s, tick_s = _timed(_call_each, afters), _timed(_call_each, ticks)
        else:
            tick_s, after_s = _timed(_call_each, ticks), _timed(_call_each, afters)
        ratios.append(after_s / tick_s)
        afters_us.append(after_s / len(afters) * 1e6)
    print(f"after: {spread(afters_us, 1)} us; {spread(ratios)} ticks")


def _call_each(calls: list[Callable[[], object]]) -> None:
    for call in calls:
        call()


async def play(peers: Sequence[Server]) -> None:
    """`snakehall.play`, beside a bare Match of the same brains"""

    def bare_match(seed: int) -> None:
        match = Match(PRESETS["battle"], "ab", seed, max_ticks=1000)
        while not match.over:
            names = match.position.living
            match.step({name: greedy.move(Game(match.position, name)) for name in names})
        match.result()

    brains = {"a": greedy.move, "b": greedy.move}
    ratios = []
    for _ in range(9):
        played_s = bare_s = 0.0
        for seed in range(50):
            played_s += _timed(snakehall.play, brains, "battle", seed)
            bare_s += _timed(bare_match, seed)
        ratios.append(played_s / bare_s)
    print(f"with the cheapest brains, it costs {spread(ratios)} times as much")


async def expert(peers: Sequence[Server]) -> None:
    """100 duels of expert against careful, in each of `battle`, `royale` and `constrictor`"""
    for preset in "battle", "royale", "constrictor":
        _duel_expert(preset)
    # With no food, a seed chooses only the starting places, so many of those duels are alike.
    _duel_expert("constrictor", random_ticks=4)


def _duel_expert(preset: str, random_ticks: int = 0) -> None:
    """Both snakes move at random for the first `random_ticks` of each duel."""
    names = ["expert", "careful"]
    wins = 0
    seconds = Counter[str]()
    for seed in range(100):
        match = Match(PRESETS[preset], names, seed, max_ticks=1000)
        chance = random.Random(seed)
        while not match.over:
            moves = {}
            for name in names:
                brain = HOUSE_BOTS["random" if match.tick < random_ticks else name](chance)
                began = time.process_time()
                moves[name] = brain(Game(match.position, name))
                seconds[name] += time.process_time() - began
            match.step(moves)
        if match.result().winner == "expert":
            wins += 1
    title = f"{preset}, after {random_ticks} random moves" if random_ticks else preset
    cost = seconds["expert"] / seconds["careful"]
    print(f"{title}: expert won {wins}, at {cost:.0f} times the cost a move")


def duel_master(rival: BrainSource, number: int) -> Played:
    """Play one duel at 200 ms. A Battlesnake bot has 300, of which it keeps 100 spare."""
    places = [("master", HouseSource("master", "master")), ("rival", rival)]
    if number % 2:
        places.reverse()
    referee = Referee(PRESETS["battle"], ticks=1000, move_ms=200, url_ms=300)
    return referee.play(Heat.of(number, "reported", str(number), dict(places)))


async def master(peers: Sequence[Server]) -> None:
    """60 `battle` duels of master against expert, and against each peer, which is a Battlesnake"""
    for text in "expert", *(f"http://127.0.0.1:{peer.port}" for peer in peers):
        games = [duel_master(find_brain(text), number) for number in range(60)]
        winners = Counter(game.result.winner for game in games)
        faulty = sum(bool(game.conducts["rival"].faults) for game in games)
        slowest = [game.conducts["master"].slowest_ms for game in games]
        print(
            f"against {text}: won {winners['master']}, drew {winners[None]} and lost "
            f"{winners['rival']}; the rival had a fault in {faulty}; a game's slowest move took "
            f"{spread(slowest, 0)} ms"
        )


def _tournament(folder: str, entrants: int, games: int, flags: str = "") -> list[str]:
    Path(folder, "in").mkdir()
    for number in range(entrants):
        Path(folder, "in", f"brain{number}.py").write_text(BRAIN)
    options = f"--rules battle --games {games} --seed 1 --json {flags}"
    return [*SNAKEHALL, "tournament", "in", *options.split()]


async def tournament(peers: Sequence[Server]) -> None:
    """CPU a turn in 300 `battle` games of four brain files, beside a bare pipe round trip"""
    for title, flags in ("in the sandbox", ""), ("with --trust", "--trust"):
        turns_us = []
        pipes_us = []
        for _ in range(3):
            with tempfile.TemporaryDirectory() as folder:
                cpu_s, output = run_counting_cpu(*_tournament(folder, 4, 300, flags), cwd=folder)
            turns_us.append(cpu_s / json.loads(output)["turns"] * 1e6)
            pipes_us.append(pipe_round_trip_us())
        ratios = [turn / pipe for turn, pipe in zip(turns_us, pipes_us, strict=True)]
        print(
            f"{title}: {spread(turns_us, 0)} us; the pipes: {spread(pipes_us, 0)} us; "
            f"{spread(ratios, 1)} times the pipes"
        )


async def fuel(peers: Sequence[Server]) -> None:
    """the time that the sandbox counts for some work, beside its time in plain CPython"""
    position = Match(PRESETS["battle"], "ab", seed=1).position
    for title, source in _WORKLOADS.items():
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "brain.py").write_text(source)
            with SandboxedBrain(find_brain(folder).untrusted(), 1, 60_000) as player:
                player.start()
                real_s = _timed(gather_moves, {"a": player}, position)
        plain = LoadedBrain("brain.py", source.encode())
        plain_s = min(_timed(plain, Game(position, "a")) for _ in range(5))
        counted_s = player.conduct.slowest_ms / 1000
        print(
            f"{title}: {plain_s * 1000:.0f} ms in plain CPython; counted as "
            f"{counted_s / plain_s:.2f} times that, and really took {real_s / plain_s:.1f} times"
        )


async def searching(peers: Sequence[Server]) -> None:
    """the positions that a plain minimax reaches in a real second, in the sandbox and outside it"""
    match = Match(PRESETS["battle"], "ab", seed=1)
    while match.tick < 60:
        match.step({name: careful.move(Game(match.position, name)) for name in "ab"})
    brain = PythonBrain("searcher", "brain.py", {"brain/brain.py": _SEARCHER.encode()})
    plain = LoadedBrain("brain.py", _SEARCHER.replace("print(positions)", "").encode())
    inside, outside = [], []
    for _ in range(7):
        with SandboxedBrain(brain, 1, 60_000) as player:
            player.start()
            real_s = _timed(gather_moves, {"a": player}, match.position)
        positions = int(player.conduct.output)
        inside.append(positions / real_s)
        outside.append(positions / _timed(plain, Game(match.position, "a")))
    print(f"in the sandbox: {spread(inside, 0)}; in plain CPython: {spread(outside, 0)}")


async def entrants(peers: Sequence[Server]) -> None:
    """time and memory for 60 and 600 entrants, with four games each"""
    for count in 60, 600:
        with tempfile.TemporaryDirectory() as folder:
            print(f"{count}: {time_and_memory(_tournament(folder, count, 4), folder)}")


def time_and_memory(command: Sequence[str], folder: str) -> str:
    """Run a command, and say how long it took and the most memory that its processes had."""
    began = time.monotonic()
    most = 0
    process = psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = process, *process.children(recursive=True)
            most = max(most, sum(each.memory_info().rss for each in family))
        time.sleep(0.25)
    assert process.returncode == 0
    return f"{time.monotonic() - began:.1f} s, {most >> 20} MiB resident in all"
