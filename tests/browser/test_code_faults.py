"""/code neither hides a fault nor blames the wrong thing for it."""

import re
from functools import partial

import pytest
from playwright.async_api import expect

from tests.browser.computers import HALL
from tests.browser.pupils import correct_name, press, sign_out, sign_up, write
from tests.browser.screens import PHONE, fits, photograph
from tests.browser.test_code import LAPTOP, ready
from tests.in_process import until

pytestmark = pytest.mark.needs("chromium")
CONFIG = "[rooms.contest]\nmin_move_ms = 100\nmove_ms = 200\nmax_ticks = 10"
NO_ENTRIES = "brain_workers = 0"  # so the page plays, as it does in an ordinary room
PHONES_SCREEN = (360, 740)
SLIP = "import random\nrandom.choice = ['up']\ndef move(game):\n    return random.choice"
CORRECT = "import random\ndef move(game):\n    return random.choice(game.safe_moves() or ['up'])"
RAISES = "def move(game):\n    print('thinking')\n    return 1 / 0"
TURNS_UP = """def move(game):
    print("edited")
    return "left" if game.direction == "down" else "up"  # it cannot reverse
"""
NO_RETURN = "def move(game): pass"
SLOW = "import time\ndef move(game):\n    time.sleep(0.3)\n    return game.toward(game.food)"


async def test_faults_are_told_in_practice_and_a_live_brain_follows_edits(serve, visit):
    """All the parts share one page, since its two Pythons take seconds to start."""
    start_server = partial(serve, CONFIG, "--trace", server=NO_ENTRIES)
    server = start_server()
    restart = partial(start_server, port=server.port)
    page = await visit(server, "/code#contest", origin=f"http://{HALL}:{server.port}", **PHONE)
    assert not await page.evaluate("isSecureContext")
    await ready(page)
    await check_practice(page)
    server = await check_a_contest(page, server, restart)
    await sign_out(page)
    await check_an_ordinary_room(page, server, restart)
    await check_that_it_is_not_left_by_mistake(page)


async def check_practice(page):
    verdict = page.locator("#verdict")
    await page.get_by_label("greedy", exact=True).uncheck()  # so that the games are short

    for code, button, words in (
        (SLIP, "#restart", "Your code went wrong here"),
        (CORRECT, "#series", r"^You won \d+ of 20 games.* food\.(?!.*wrong)"),
        (NO_RETURN, "#series", "^There is no score.*Is a return missing"),
        (SLOW, "#restart", "slow.*only 200 ms"),
    ):
        await write(page, code)
        await page.click(button)
        await expect(verdict).to_contain_text(re.compile(words), timeout=60_000)
    await verdict.scroll_into_view_if_needed()
    await photograph(page, "code-slow")
    await page.click("#back")  # which pauses the game, since Pyodide sleeps by spinning


async def check_a_contest(page, server, restart):
    """Enter while the server is away, and edit the live brain. Return the new server."""
    verdict = page.locator("#verdict")
    faults = page.locator("#live-faults")
    await write(page, RAISES)
    await sign_up(page, "ana", claim=True)
    server.kill()
    await page.click("#enter")
    await expect(page.locator("#live")).to_contain_text("The server is not answering")
    await expect(page.locator("#console .problem")).to_have_count(0)
    server = restart()
    await expect(faults).to_contain_text("ZeroDivisionError", timeout=60_000)
    await expect(faults).to_contain_text(re.compile(r"wrong on (\d+) of \1 moves"))
    await page.locator("#stay-open").scroll_into_view_if_needed()
    await fits(page, "code-fault", "#live-faults", "#stay-open", sizes=[PHONES_SCREEN])
    await page.evaluate("scrollTo(0, 0)")
    await page.set_viewport_size({"width": LAPTOP[0], "height": LAPTOP[1]})
    await fits(page, "code-fault", "#live-faults", "#board", sizes=[LAPTOP])

    # A turn would tell the contest that the brain works. Returning nothing is no fault.
    await expect(page.locator("#console")).to_contain_text("In contest, you")
    assert "sent Turn" not in server.output
    await write(page, NO_RETURN)
    await until(lambda: "sent Turn" in server.output)

    await correct_name(page, "Anna")
    await expect(page.locator("#live")).to_contain_text("as Anna")

    await write(page, SLIP)
    await expect(faults).to_contain_text("must return a direction")
    await write(page, CORRECT)
    await expect(faults).to_be_hidden()
    await write(page, RAISES)
    await expect(faults).to_contain_text("ZeroDivisionError")
    await expect(page.locator("div:has(> .faulty)")).to_contain_text("1 / 0")
    await page.click("#series")
    no_score = re.compile(r"^There is no score.* wrong on (\d+) of \1 moves")
    await expect(verdict).to_contain_text(no_score, timeout=60_000)
    await page.click("#forward")
    await page.click("#watch-live")
    await expect(page.locator("#tick")).to_have_text("Live")
    await write(page, SLOW)
    await expect(faults).to_contain_text(re.compile("slow.*only 200 ms"))
    await press(page, "Leave")
    return server


async def check_an_ordinary_room(page, server, restart):
    """With no sign-in, a brain follows edits and comes back after a restart."""
    await write(page, CORRECT)
    await page.select_option("#room", "main")
    await page.fill("#name", "bo")
    await page.get_by_role("button", name="Join main").tap()
    await expect(page.locator("#live")).to_contain_text("Playing in main as bo")
    await photograph(page, "code-live")
    await write(page, TURNS_UP)
    await expect(page.locator("#console")).to_contain_text("edited")
    assert server.output.count("sent Join(name='bo'") == 1
    server.kill()
    await expect(page.locator("#live")).to_have_text("Reconnecting…")
    server = restart()
    await expect(page.locator("#live")).to_contain_text("Playing in main as bo")
    watcher = await server.connect()
    await watcher.expect("state", where=lambda state: [s["dir"] for s in state["snakes"]] == [0])
    await page.get_by_role("button", name="Leave").tap()
    await page.get_by_text("Use this name from a starter").tap()
    await server.player("bo", secret=await page.locator("#room-secret").inner_text())


async def check_that_it_is_not_left_by_mistake(page):
    await page.fill("#name", "cy")
    await press(page, "Join main")
    await expect(page.locator("#live")).to_contain_text("Playing in main as cy")
    async with page.context.expect_page() as opened:
        await page.get_by_role("link", name="Manual", exact=True).click()
    await expect(await opened.value).to_have_url(re.compile("/docs"))
    await expect(page.locator("#enter")).to_have_text("Leave")
    async with page.expect_event("dialog") as asked:
        await page.close(run_before_unload=True)
    dialog = await asked.value
    assert dialog.type == "beforeunload"
    async with page.expect_event("close"):
        await dialog.accept()


async def test_indenting_follows_the_code_and_a_failed_download_is_not_called_age(host, visit):
    page = await visit(await host(), "/health")
    editor = page.url.replace("/health", "/code")
    for blocked in "**/pyodide.mjs", "**/python-worker.js", "**/practice.js":
        await page.context.route(blocked, lambda route: route.abort())
        await page.goto(editor)
        await expect(page.locator("#trouble")).to_contain_text(re.compile("reload", re.I))
        await expect(page.locator("#too-old")).to_be_hidden()
        if blocked == "**/python-worker.js":
            await check_indenting(page)


async def check_indenting(page):
    for indent in "\t", "  ", "    ":
        start = f"def move(game):\n{indent}if game.food:"
        await write(page, start)
        await page.locator(".CodeMirror").click()
        for key in "Control+End", "Enter", "a", "Enter", "Backspace", "b", "c", "Backspace":
            await page.keyboard.press(key)
        code = await page.evaluate("document.querySelector('.CodeMirror').CodeMirror.getValue()")
        assert code == f"{start}\n{indent * 2}a\n{indent}b"
