import base64
import gzip
import json
import shlex
import socket
import time
from contextlib import ExitStack, suppress
from itertools import pairwise
from pathlib import Path
from threading import Event

import pytest

from snakehall import Game
from snakehall.games.snake.rules import PRESETS
from snakehall.match.match import Match
from snakehall.match.player import Moment
from snakehall.players.battlesnake import Battlesnake
from tests.battlesnake_bot import STEPS, battlesnake_bot, choose, games_of
from tests.in_process import PATIENCE_S
from tests.processes import closed_port, run_forked, running_forked, wait_for

MOMENT = Moment(Game.from_position({"ana": [(0, 1), (0, 2)]}, [(0, 0)]), "g", 0)


def gzipped(body):
    packed = gzip.compress(body)
    head = b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\nContent-Length: %d\r\n\r\n" % len(packed)
    return lambda handler: handler.wfile.write(head + packed)


def drip(handler):
    with suppress(OSError):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 60000\r\n\r\n")
        while handler.wfile.write(b" "):
            time.sleep(0.02)


@pytest.mark.parametrize(
    ("misbehave", "words"),
    [
        (lambda h: h.reply(b'{"move": "up"}', 500), "status 500"),
        (lambda h: h.reply(b"<h1>\x1b[2J\noops"), "not a JSON object"),
        (lambda h: h.reply(b'{"move": "UP"}'), '"UP"'),
        (lambda h: h.reply(b'{"move": ["up"]}'), "a list"),
        (lambda h: h.reply(bytes(5_000_000)), "over 65536 bytes"),
        (gzipped(bytes(5_000_000)), "over 65536 bytes"),
        (lambda h: h.wfile.write(b"SSH-2.0\r\n\r\n"), "not HTTP"),
        (lambda h: h.connection.shutdown(socket.SHUT_RDWR), "closed the connection"),
        (drip, "within 1000 ms"),
        (lambda h: h.redirect(h.path), "redirected 10 times"),
        (lambda h: h.redirect("ftp://127.0.0.1/"), "cannot be called"),
    ],
)
def test_a_bad_answer_gets_one_line_and_the_next_good_one_counts(misbehave, words):
    reports = []
    with (
        battlesnake_bot() as bot,
        Battlesnake(bot.url, lambda _: 1000, reports.append) as player,
    ):
        bot.misbehave = misbehave
        assert (player.ask(MOMENT), player.answer()) == (None, None)
        bot.misbehave = None
        assert (player.ask(MOMENT), player.answer()) == (None, "up")
    (report,) = reports
    assert words in report and report.isprintable()


def test_a_bot_that_is_down_says_so():
    reports = []
    player = Battlesnake(f"http://127.0.0.1:{closed_port()}", lambda _: 5000, reports.append)
    assert (player.ask(MOMENT), player.answer()) == (None, None) and "not running" in reports[0]


def redirect_once(handler):
    if handler.path.startswith("/bot/move/"):
        handler.reply(b'{"move": "left"}')
    else:
        handler.redirect("/bot/move/?key=1")


@pytest.mark.parametrize(
    "behave",
    [
        redirect_once,
        lambda h: h.reply(b'{"Move": "left"}'),
        gzipped(b'{"move": "left"}'),
        lambda h: h.reply(b'{"move": "left", "shout": "\\ud83d caf\xe9"}'),
    ],
)
def test_what_the_official_engine_accepts_is_a_move(behave):
    with battlesnake_bot() as bot, Battlesnake(bot.url, lambda _: 20_000) as player:
        bot.misbehave = behave
        for _ in range(2):  # the second request has the first one's shout in it
            player.ask(MOMENT)
            assert player.answer() == "left"
        assert not player.conduct.faults


def test_a_password_is_sent_and_is_shown_nowhere(tmp_path):
    with battlesnake_bot() as bot:
        bot.authorization = "Basic " + base64.b64encode(b"ana:hunter@2").decode()
        working = bot.url.replace("//", "//ana:hunter%402@")
        stopped = f"http://bo:hunter2@127.0.0.1:{closed_port()}"
        flags = shlex.split("--rules battle --games 1 --ticks 5 --move-ms 20000 --report marks")
        result = run_forked(
            "tournament", working, stopped, "greedy", *flags, "--json", cwd=tmp_path
        )
    faults = [each["faults"] for each in json.loads(result.stdout)["standings"]]
    assert faults == [0, 0, 1]
    mistyped = run_forked("solo", "--brain", "http://ana:hunter2@localhost:port", cwd=tmp_path)
    assert "not a URL" in mistyped.stderr
    texts = [result.stdout, result.stderr, mistyped.stderr]
    for path in filter(Path.is_file, tmp_path.rglob("*")):
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        texts += [path.name, data.decode()]
    assert not any("hunter" in text for text in texts)


def test_each_is_timed_by_itself():
    quick_has_answered = Event()

    def dawdle(handler):
        quick_has_answered.wait(PATIENCE_S)
        time.sleep(0.5)
        handler.reply(b'{"move": "up"}')

    def answer_at_once(handler):
        handler.reply(b'{"move": "up"}')
        quick_has_answered.set()

    with ExitStack() as stack:
        players = {}
        for name, behave in ("slow", dawdle), ("quick", answer_at_once):
            bot = stack.enter_context(battlesnake_bot())
            bot.misbehave = behave
            players[name] = stack.enter_context(Battlesnake(bot.url, lambda _: 60_000))
        match = Match(PRESETS["battle"], list(players), seed=1, max_ticks=1)
        match.play(players)
    assert players["quick"].conduct.slowest_ms < players["slow"].conduct.slowest_ms - 100
    assert bot.calls[-1][1]["you"]["latency"] == str(round(players["quick"].conduct.slowest_ms))


@pytest.mark.parametrize(("flags", "timeout"), [("", 500), ("--move-ms 700", 700)])
def test_in_a_tournament_it_has_battlesnakes_time_unless_told_otherwise(tmp_path, flags, timeout):
    with battlesnake_bot() as bot:
        args = shlex.split(f"--rules battle --games 1 --ticks 2 {flags}")
        run_forked("tournament", bot.url, "greedy", *args, cwd=tmp_path)
    assert {request["game"]["timeout"] for _, request in bot.calls} == {timeout}


def check_game(calls):
    (first, start), *moves, (last, end) = calls
    assert (first, last, {call for call, _ in moves}) == ("start", "end", {"move"})
    assert (
        start["you"]["customizations"]["color"] == "#123456" and end["turn"] > moves[-1][1]["turn"]
    )
    return [request for _, request in moves]


def test_in_a_tournament_its_moves_are_played_with_y_turned_over(tmp_path):
    with battlesnake_bot() as bot:
        flags = "--rules", "battle", "--games", 2, "--seed", 1, "--move-ms", 5000, "--json"
        result = run_forked("tournament", f"web={bot.url}", "random", *flags, cwd=tmp_path)
    best = json.loads(result.stdout)["standings"][0]
    assert (best["name"], best["faults"], len(games_of(bot))) == ("web", 0, 2)
    for moves in map(check_game, games_of(bot)):
        assert [move["turn"] for move in moves] == list(range(len(moves)))
        assert (moves[0]["game"]["timeout"], moves[0]["game"]["ruleset"]["name"]) == (
            5000,
            "standard",
        )
        for move, then in pairwise(moves):
            step = [then["you"]["head"][axis] - move["you"]["head"][axis] for axis in "xy"]
            assert tuple(step) == STEPS[choose(move)]


@pytest.mark.parametrize("rules", ["battle", "survival"])
def test_online_it_hears_of_each_game_or_life(serve, rules):
    starving = "max_health = 4\nfood_count = 0\nextra_food_percent = 0"
    server = serve(f'[game]\nrules = "{rules}"\ntick_ms = 150\nrestart_pause_ms = 0\n{starving}')
    with battlesnake_bot() as bot, running_forked("bot", bot.url, server.address):
        wait_for(lambda: [call for call, _ in bot.calls].count("end") >= 2)
    for calls in games_of(bot)[:2]:
        assert all(0 < move["game"]["timeout"] < 150 for move in check_game(calls))
