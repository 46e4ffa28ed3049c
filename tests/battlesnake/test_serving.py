import asyncio
import re
import signal
import socket
from contextlib import ExitStack, closing

import httpx
import psutil
import pytest

from snakehall.players.console import Console
from snakehall.programs.any_brain import find_brain
from snakehall.server.battlesnake import games as games_module
from snakehall.server.battlesnake.app import make_app
from snakehall.server.battlesnake.games import SILENT_S, SILENT_WHEN_FULL_S, Games
from tests.battlesnake.their_requests import ANA, request, snake
from tests.forked import Forked
from tests.in_process import PATIENCE_S, until
from tests.processes import environment, run_forked, wait_for

BO = snake("bo", (1, 2), (1, 1), (1, 0))
# Its moves tell how often it has been asked. In a game with food, it does as a test says.
COUNTING = """
import os, sys, time
ways = iter(["left", "right", "down"])
def move(game):
    if game.food:
        {with_food}
    return next(ways)
"""
FOOD_TO_THE_RIGHT = [(9, 2)]
HANG = "open('hung', 'w').write(str(os.getpid())); time.sleep(600)"


class Bot(Console):
    """A served brain, with a console that keeps its text and a clock that a test moves."""

    def __init__(self, path):
        super().__init__()
        self.told = ""
        self.time = 0
        self.games = Games(find_brain(str(path)), self, now=lambda: self.time)
        transport = httpx.ASGITransport(make_app(self.games, self))
        self.http = httpx.AsyncClient(transport=transport, base_url="http://bot")

    def show(self, text):
        self.told += f"{text}\n"

    async def call(self, call, *snakes, **fields):
        response = await self.http.post(call, json=request(*snakes, **fields))
        assert response.status_code == 200, response.text
        return response.json().get("move")


@pytest.fixture
def start_bot(tmp_path):
    with ExitStack() as stack:

        def start(with_food="pass"):
            (tmp_path / "brain.py").write_text(COUNTING.format(with_food=with_food))
            bot = Bot(tmp_path)
            stack.enter_context(closing(bot.games))
            return bot

        yield start


def hung_process(folder):
    pid = (folder / "hung").exists() and (folder / "hung").read_text()
    return pid and psutil.Process(int(pid))


async def hang(bot, folder):
    """Ask until the brain hangs. On a slow machine, a move's time may be up before it is asked."""
    async with asyncio.timeout(PATIENCE_S):
        while not (folder / "hung").exists():
            assert await bot.call("/move", food=FOOD_TO_THE_RIGHT, timeout=100) == "right"


async def test_each_game_and_each_snake_has_its_own_globals(start_bot):
    bot = start_bot()
    await bot.call("/start", ANA, BO)
    assert await bot.call("/move", ANA, BO) == "left"
    assert await bot.call("/move", ANA, BO, you=BO) == "left"  # with no /start
    assert await bot.call("/move", ANA, BO, id="other") == "left"
    assert await bot.call("/move", ANA, BO) == "right"
    await bot.call("/end", BO, you=ANA)
    assert '"ana" died in the game "g".' in bot.told
    assert await bot.call("/move", ANA, BO) == "left"


@pytest.mark.parametrize(
    ("with_food", "words"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("sys.exit()", "SystemExit"),
        ("return 'north'", 'not "north"'),
        ("os._exit(1)", "has died"),
    ],
)
async def test_a_brain_that_fails_gets_a_safe_move_and_plays_on(start_bot, with_food, words):
    bot = start_bot(with_food)
    assert await bot.call("/move", food=FOOD_TO_THE_RIGHT) == "right"
    assert words in bot.told
    assert "straight on" not in bot.told
    assert await bot.call("/move") == "left"


async def test_a_save_that_will_not_load_costs_only_new_games_until_it_is_mended(
    start_bot, tmp_path
):
    bot = start_bot()
    assert await bot.call("/move") == "left"
    await bot.call("/start", id="second")
    (tmp_path / "brain.py").write_text("def move(game) oops")
    assert await bot.call("/move") == "right"
    assert "SyntaxError" in bot.told
    await bot.call("/start", id="takes the copy that was loaded before the save")
    assert await bot.call("/move", id="new") == "up"
    (tmp_path / "brain.py").write_text("def move(game): return 'down'")
    assert await bot.call("/move", id="new") == "down"


async def test_none_goes_straight_on_and_the_brain_is_told_its_own_time(start_bot):
    bot = start_bot("return None if game.tick_ms == 19_850 else 'down'")
    assert await bot.call("/move", food=FOOD_TO_THE_RIGHT, timeout=20_000) == "up"


async def test_a_brain_that_hangs_holds_up_nobody_and_is_started_afresh(start_bot, tmp_path):
    bot = start_bot(HANG)
    assert await bot.call("/move") == "left"
    await hang(bot, tmp_path)
    assert "No move came within 70 ms" in bot.told
    process = await until(lambda: hung_process(tmp_path))
    assert await bot.call("/move", timeout=20) == "up"
    assert await bot.call("/move", id="other") == "left"

    bot.time += 4
    bot.games.tidy()
    assert "started afresh" in bot.told
    await until(lambda: not process.is_running())
    assert await bot.call("/move") == "left"


async def test_a_late_answer_is_not_taken_for_the_next(start_bot, tmp_path):
    bot = start_bot("open('hung', 'w').close()\n        while os.path.exists('hung'): pass")
    await bot.call("/start")
    await hang(bot, tmp_path)
    (tmp_path / "hung").unlink()
    assert await bot.call("/move") == "right"  # its late answer was "left"


async def test_silent_games_are_dropped_and_there_are_only_so_many(start_bot, monkeypatch):
    monkeypatch.setattr(games_module, "MOST_GAMES", 1)
    bot = start_bot()
    assert await bot.call("/move") == "left"
    assert await bot.call("/move", id="other") == "up"
    assert "Any more get only safe moves" in bot.told
    bot.time += 21 + SILENT_WHEN_FULL_S
    assert await bot.call("/move", id="other") == "left"
    bot.time += SILENT_S
    bot.games.tidy()
    assert await bot.call("/move", id="other") == "right"
    bot.time += 21 + SILENT_S
    bot.games.tidy()
    assert await bot.call("/move", id="other") == "left"


async def test_what_is_no_request_is_refused(start_bot):
    bot = start_bot()
    for call in "/start", "/move", "/end":
        for body, status, words in [
            (b"", 400, "game is missing"),
            (b"[]", 400, "must be a JSON object"),
            (b"\xff", 400, "must be a JSON object"),
            (b'{"a":' * 50_000, 400, "must be a JSON object"),
            (bytes(600_000), 413, "over the limit"),
        ]:
            response = await bot.http.post(call, content=body)
            assert response.status_code == status
            assert words in response.json()["error"]
    dead = await bot.http.post("/move", json=request(BO, you=ANA))
    assert "you.id is not in board.snakes" in dead.json()["error"]
    assert (await bot.http.get("/move")).status_code == 405
    assert "A call was refused" in bot.told
    assert "is playing" not in bot.told


@pytest.fixture
def command(tmp_path):
    """Starts the command on a free port, and returns its process, its URL and its output."""
    output = tmp_path / "output"
    with ExitStack() as stack:

        def start(brain):
            process = Forked(["battlesnake", brain], tmp_path, environment(PORT="0"), *[output] * 2)
            stack.callback(process.kill)
            found = wait_for(lambda: re.search(r"http://127.0.0.1:\d+\n", output.read_text()))
            return process, found[0].strip(), output

        yield start


async def test_ctrl_c_answers_the_call_that_waits_and_ends_every_brain(command, tmp_path):
    (tmp_path / "brain.py").write_text(COUNTING.format(with_food=HANG))
    process, url, output = command("brain.py")
    async with httpx.AsyncClient(base_url=url, trust_env=False, timeout=PATIENCE_S) as http:
        assert (await http.get("/")).json()["apiversion"] == "1"
        body = request(id="\x1b[2J", food=FOOD_TO_THE_RIGHT, timeout=600_000)
        waiting = asyncio.create_task(http.post("/move", json=body))
        await until(lambda: hung_process(tmp_path))
        brains = psutil.Process(process.pid).children()
        process.send_signal(signal.SIGINT)
        assert (await waiting).json() == {"move": "right"}
    assert process.wait(PATIENCE_S) == 0
    assert not any(brain.is_running() for brain in brains)
    assert "Traceback" not in output.read_text()
    assert "\x1b" not in output.read_text()


def test_a_house_bot_is_served_to_our_own_url_player(command, tmp_path):
    _, url, output = command("random")
    flags = "--rules", "royale", "--games", 1, "--ticks", 30, "--move-ms", 20_000, "--json"
    result = run_forked("tournament", url, "careful", *flags, cwd=tmp_path)
    assert result.stdout.count('"faults":0') == 2
    assert len(output.read_text().splitlines()) == 4  # the banner's two, the start and the end


@pytest.mark.parametrize(
    ("brain", "port", "words"),
    [
        ("http://localhost:1", "0", "A URL is a Battlesnake bot already"),
        ("run:bot", "0", "a program cannot be served"),
        ("empty.py", "0", "needs a function"),
        ("careful", "eighty", "(env var: 'PORT')"),
        ("careful", None, "is already in use"),
    ],
)
def test_it_says_why_it_cannot_start(tmp_path, brain, port, words):
    (tmp_path / "empty.py").touch()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        env = {"PORT": port or str(taken.getsockname()[1])}
        result = run_forked("battlesnake", brain, cwd=tmp_path, env=env)
    assert result.returncode != 0
    assert words in result.stderr
    assert "Traceback" not in result.stderr
