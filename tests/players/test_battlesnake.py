import json
import socket
import time
from contextlib import closing, suppress
from itertools import pairwise

import pytest

from snakehall import Game
from snakehall.match.player import Moment
from snakehall.players.battlesnake import Battlesnake
from tests.battlesnake_bot import STEPS, battlesnake_bot, choose, games_of
from tests.processes import SNAKEHALL, free_port, run, running, wait_for

MOMENT = Moment(Game.from_position({"ana": [(0, 1), (0, 2)]}, [(0, 0)]), "g", 0)


def drip(handler):
    with suppress(OSError):
        while handler.wfile.write(b"\r\n"):
            time.sleep(0.02)


@pytest.mark.parametrize(
    ("misbehave", "words"),
    [
        (lambda h: h.reply(b'{"move": "up"}', 500), "status 500"),
        (lambda h: h.reply(b"<h1>\x1b[2J\noops"), "not a JSON object"),
        (lambda h: h.reply(b'{"move": "UP"}'), '"UP"'),
        (lambda h: h.reply(b'{"move": ["up"]}'), "a list"),
        (lambda h: h.reply(bytes(5_000_000)), "over 65536 bytes"),
        (lambda h: h.wfile.write(b"SSH-2.0\r\n"), "not HTTP"),
        (lambda h: h.connection.shutdown(socket.SHUT_RDWR), "closed the connection"),
        (drip, "within 1000 ms"),
    ],
)
def test_a_bad_answer_gets_one_line_and_the_next_good_one_counts(misbehave, words):
    reports = []
    with (
        battlesnake_bot() as bot,
        closing(Battlesnake(bot.url, reports.append, lambda: -800)) as player,
    ):
        bot.misbehave = misbehave
        assert (player.ask(MOMENT), player.answer()) == (None, None)
        bot.misbehave = None
        assert (player.ask(MOMENT), player.answer()) == (None, "up")
    (report,) = reports
    assert words in report and report.isprintable()


def test_a_bot_that_is_down_says_so():
    reports = []
    player = Battlesnake(f"http://127.0.0.1:{free_port()}", reports.append)
    assert (player.ask(MOMENT), player.answer()) == (None, None) and "not running" in reports[0]


def check_game(calls):
    (first, start), *moves, (last, end) = calls
    assert (first, last, {call for call, _ in moves}) == ("start", "end", {"move"})
    assert (
        start["you"]["customizations"]["color"] == "#123456" and end["turn"] > moves[-1][1]["turn"]
    )
    return [request for _, request in moves]


def test_in_a_tournament_its_moves_are_played_with_y_turned_over(tmp_path):
    with battlesnake_bot() as bot:
        flags = "--rules", "battle", "--games", 4, "--move-ms", 5000, "--json"
        result = run("tournament", f"web={bot.url}", "random", *flags, cwd=tmp_path)
    best = json.loads(result.stdout)["standings"][0]
    assert (best["name"], best["faults"], len(games_of(bot))) == ("web", 0, 4)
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
    with battlesnake_bot() as bot, running(*SNAKEHALL, "bot", bot.url, server.address):
        wait_for(lambda: [call for call, _ in bot.calls].count("end") >= 2)
    for calls in games_of(bot)[:2]:
        assert all(0 < move["game"]["timeout"] < 150 for move in check_game(calls))
