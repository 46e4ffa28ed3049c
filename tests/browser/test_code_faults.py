"""/code neither hides a fault nor blames the wrong thing for it."""

import re

import pytest
from playwright.async_api import expect

from tests.browser.pupils import press, sign_up, write
from tests.browser.screens import fits, photograph
from tests.browser.test_code import LAPTOP, ready
from tests.in_process import until

pytestmark = pytest.mark.needs("chromium")
CONFIG = "[rooms.contest]\nmin_move_ms = 100\nmove_ms = 200\nmax_ticks = 10"
NO_ENTRIES = "brain_workers = 0"  # so the page plays, as it does in an ordinary room
PHONE = (360, 740)
SLIP = "import random\nrandom.choice = ['up']\ndef move(game):\n    return random.choice"
CORRECT = "import random\ndef move(game):\n    return random.choice(game.safe_moves() or ['up'])"
RAISES = "def move(game):\n    print('thinking')\n    return 1 / 0"
NO_RETURN = "def move(game): pass"
SLOW = "import time\ndef move(game):\n    time.sleep(0.3)\n    return game.toward(game.food)"


async def test_faults_are_told_in_practice_and_stay_in_view_while_live(serve, visit):
    server = serve(CONFIG, server=NO_ENTRIES)
    page = await visit(server, "/code#contest", viewport={"width": PHONE[0], "height": PHONE[1]})
    verdict = page.locator("#verdict")
    faults = page.locator("#live-faults")
    await ready(page)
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

    await write(page, RAISES)
    await sign_up(page, "ana", claim=True)
    server.kill()
    await page.click("#enter")
    await expect(page.locator("#live")).to_contain_text("The server is not answering")
    await expect(page.locator("#console .problem")).to_have_count(0)
    server = serve(CONFIG, "--trace", server=NO_ENTRIES, port=server.port)
    await expect(faults).to_contain_text("ZeroDivisionError", timeout=60_000)
    await expect(faults).to_contain_text(re.compile(r"wrong on (\d+) of \1 moves"))
    await page.locator("#stay-open").scroll_into_view_if_needed()
    await fits(page, "code-fault", "#live-faults", "#stay-open", sizes=[PHONE])
    await page.evaluate("scrollTo(0, 0)")
    await page.set_viewport_size({"width": LAPTOP[0], "height": LAPTOP[1]})
    await fits(page, "code-fault", "#live-faults", "#board", sizes=[LAPTOP])

    # A turn would tell the contest that the brain works. Returning nothing is no fault.
    await expect(page.locator("#console")).to_contain_text("In contest, you")
    assert "sent Turn" not in server.output
    await write(page, NO_RETURN)
    await until(lambda: "sent Turn" in server.output)

    await page.click("#pupil")
    await page.fill("#corrected-name", "Anna")
    await press(page, "Change")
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
