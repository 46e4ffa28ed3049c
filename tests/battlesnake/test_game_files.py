import asyncio
import gzip
import json
from contextlib import asynccontextmanager

import pytest

from snakehall import Game, read_replay
from snakehall.mistakes import MistakeError
from snakehall.terminal.app import GameApp
from snakehall.terminal.replay import ReplaySource
from tests.battlesnake.their_requests import game_file, lines_of
from tests.terminal.test_app import shows

LINES = lines_of("royale")
WHOLE = b"".join(LINES)


def written(folder, data):
    path = folder / "game.json"
    path.write_bytes(data)
    return path


@pytest.mark.parametrize("ruleset", ["royale", "constrictor"])
@pytest.mark.parametrize("name", ["ana", "bo"])
def test_each_turn_is_the_game_that_the_snake_was_shown(ruleset, name):
    shown = []
    for request in map(json.loads, lines_of(ruleset)[1:-1]):
        for you in request["board"]["snakes"]:
            if you["name"] == name:
                shown.append(Game.from_battlesnake(request | {"you": you}))
    assert len(shown) > 5
    for read, game in zip(read_replay(game_file(ruleset), name), shown, strict=True):
        for field in "tick", "tick_ms", "me", "others", "foods", "hazards", "deaths":
            assert getattr(read, field) == getattr(game, field)
        assert str(read.after({})) == str(game.after({}))


@pytest.mark.parametrize(
    "data",
    [WHOLE, WHOLE.rstrip(), WHOLE.replace(b"\n", b"\r\n\r\n"), b"\xef\xbb\xbf" + WHOLE],
    ids=["plain", "no last newline", "blank lines", "BOM"],
)
def test_it_is_read_as_an_editor_may_have_saved_it(tmp_path, data):
    games = list(read_replay(written(tmp_path, data), "ana"))
    assert [game.tick for game in games] == list(range(55))


def test_a_snake_keeps_its_name_when_its_namesake_dies(tmp_path):
    path = written(tmp_path, WHOLE.replace(b'"bo"', b'"ana"'))
    assert len(list(read_replay(path, "ana"))) == 54
    assert len(list(read_replay(path, "ana-2"))) == 55


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (LINES[:1], "cut short after line 1"),
        (LINES[:-1], "cut short after line 56"),
        ([*LINES[:4], LINES[4][:100]], r"line 5 is not part of a Battlesnake game \(.*truncated"),
        ([gzip.compress(WHOLE)[:-200]], r"breaks off at line \d\d"),
        (LINES[1:], "line 1 is not part of a Battlesnake game"),
        ([LINES[0], LINES[-1]], "line 2 .*before any turn"),
        (LINES[:4] + LINES[5:], "line 5 .*turn 4 comes after turn 2"),
        (LINES + LINES, "line 58 .*after the result"),
        ([*LINES[:2], LINES[2].replace(b'"width":11', b'"width":12')], "line 3 .*board's size"),
        ([*LINES[:2], LINES[2].replace(b'"width":11', b'"width":1')], "line 3 .*from 0 to 0"),
        ([*LINES[:-1], b'{"winnerId": "cy", "isDraw": false}'], 'line 57 .*winner "cy"'),
    ],
    ids=range(11),
)
def test_damage_is_named_by_its_line(tmp_path, data, words):
    with pytest.raises(ValueError, match=words):
        list(read_replay(written(tmp_path, b"".join(data)), "ana"))


@asynccontextmanager
async def watching(source):
    inbox = asyncio.Queue()
    running = asyncio.create_task(source.run(inbox.put_nowait))
    app = GameApp(source, inbox, "")
    source.attach(app)
    async with app.run_test(size=(80, 24)) as pilot:
        yield pilot
    running.cancel()


async def test_the_terminal_shows_the_title_and_goes_to_a_death_that_has_no_cause():
    source = ReplaySource(game_file("royale"), tick=3, follow="bo")
    async with watching(source) as pilot:
        await shows(pilot, "Battlesnake, royale  ·  tick 3")
        await pilot.press("n")
        await shows(pilot, "tick 54")
        await shows(pilot, "bo died. ana won.")
    source.check_whole()


async def test_the_terminal_plays_up_to_a_damaged_line_and_names_it(tmp_path):
    source = ReplaySource(written(tmp_path, b"".join(LINES[:6]) + b"{"), tick=99)
    async with watching(source) as pilot:
        await shows(pilot, "tick 4")
        await shows(pilot, "The file is damaged: line 7")
    with pytest.raises(MistakeError, match=r"game\.json: line 7"):
        source.check_whole()
