"""A term of lessons at /code, from the first sign-in to the marks."""

import asyncio
import json
import zipfile

import pytest
from playwright.async_api import expect

from tests.browser.computers import HALL
from tests.browser.pupils import (
    correct_name,
    saved,
    shows,
    sign_in,
    sign_out,
    sign_up,
    stored,
    without_python,
    write,
)
from tests.browser.screens import PHONE, photograph
from tests.entries.hall import Hall
from tests.processes import run_forked

pytestmark = pytest.mark.needs("chromium")
CONFIG = "[rooms.contest]\ncontest = true\nmin_move_ms = 5\nmax_ticks = 10"
FIRST_TRY = "def move(game):\n    return game.toward(game.food)  # by Ana\n"
CAREFUL = """def move(game):
    safe = game.safe_moves()
    way = game.toward(game.food)
    return way if way in safe or not safe else safe[0]  # by Ana, in week two
"""
INTO_THE_WALL = "def move(game):\n    return 'up'  # by Ben\n"
STILL_INTO_THE_WALL = "def move(game):\n    return 'left'  # by Ben, with no server\n"


async def test_a_term(serve, visit, tmp_path):
    # In week one, Ana and then Ben use one computer. She mistypes her name.
    server = serve(CONFIG)
    origin = f"http://{HALL}:{server.port}"
    shared = await without_python(visit)(
        server, origin=origin, viewport={"width": 1366, "height": 650}
    )
    anas_secret = await sign_up(shared, "Aan")
    await write(shared, FIRST_TRY)
    await shared.click("#enter")
    await expect(shared.locator("#entrant")).to_contain_text("Rank ", timeout=60_000)
    await correct_name(shared, "Ana")
    await expect(shared.locator("#entrant h2")).to_have_text("Ana")
    await saved(shared)
    Hall(server).order("pause")  # or her entry would play a hundred games
    await photograph(shared, "term-ana")
    await sign_out(shared)
    await expect(shared.locator("#entrant")).to_be_hidden()
    await expect(shared.locator("#enter")).to_have_text("Enter the contest")
    for hers in anas_secret, "by Ana":
        assert hers not in await shared.content() + await stored(shared)
    await photograph(shared, "term-signed-out")

    bens_secret = await sign_up(shared, "Ben")
    await write(shared, INTO_THE_WALL)
    await saved(shared)

    # The teacher's laptop dies while Ben is typing.
    server.kill()
    await write(shared, STILL_INTO_THE_WALL)
    await expect(shared.locator("#saving")).to_contain_text("Not saved yet")
    await photograph(shared, "term-server-away")
    server = serve(CONFIG, port=server.port)
    await saved(shared)
    await shared.goto("about:blank")
    server.kill()

    # In week two the server has another host name, and Ana has another computer.
    server = serve(CONFIG)
    phone = await without_python(visit)(server, **PHONE)
    await sign_in(phone, "Ana", anas_secret.replace("-", " ").title())
    await shows(phone, FIRST_TRY)
    await expect(phone.locator("#entrant")).to_contain_text("Rank ")
    await write(phone, CAREFUL)
    await saved(phone)
    await photograph(phone, "term-week-two")
    await sign_out(phone)
    await sign_in(phone, "Ben", bens_secret)
    await shows(phone, STILL_INTO_THE_WALL)

    # The teacher collects the work, and marks it.
    collected = tmp_path / "brains.zip"
    collected.write_bytes(server.http.get("/api/rooms/contest/brains.zip").content)
    with zipfile.ZipFile(collected) as archive:
        assert archive.read("Ana/brain.py").decode() == CAREFUL
        assert archive.read("Ben/brain.py").decode() == STILL_INTO_THE_WALL
    flags = "--against", "random", "--games", 4, "--json"
    marking = await asyncio.to_thread(run_forked, "mark", collected, *flags, cwd=tmp_path)
    marks = {row["name"]: row["mark"] for row in json.loads(marking.stdout)["marks"]}
    assert marks.keys() == {"Ana", "Ben"}
    assert marks["Ana"] > marks["Ben"]
