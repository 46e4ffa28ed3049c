"""A newcomer climbs the first challenges, and her teacher watches."""

import asyncio
import re
from itertools import pairwise

import pytest
from playwright.async_api import expect

from snakehall.course.challenges import challenges
from tests.browser.pupils import EDITOR, press, sign_in, sign_out, sign_up, without_python, write
from tests.browser.screens import PHONE, fits, photograph
from tests.entries.hall import Hall
from tests.in_process import TOKEN

pytestmark = pytest.mark.needs("chromium")
PATH = list(challenges().values())
LAPTOPS = [(1280, 800), (1366, 768), (1366, 620)]  # the last is a Chromebook's, less its toolbars
SAVED = "Passed! The server has checked it"


async def check(page, code):
    await write(page, code)
    await page.locator("#check").click(timeout=60_000)


async def test_a_newcomer_climbs_and_the_page_and_the_sandbox_agree(serve, visit):
    server = serve()
    page = await visit(server, "/code")
    result = page.locator("#result")
    await expect(page.locator("#check")).to_be_enabled(timeout=60_000)
    in_view = "#challenge-go-up .goal", "#editor", "#console", "#board", "#check", "#to-contest"
    await fits(page, "challenge", *in_view, sizes=LAPTOPS)

    # By keyboard alone, and with no name.
    await page.locator("#check").press("Enter")
    await expect(result).to_contain_text('Not yet. In this picture, your code returned "right".')
    await page.keyboard.press("Shift+Tab")
    await page.keyboard.press("Shift+Tab")
    await page.keyboard.press("Control+End")
    for key in "ArrowUp", "End", *["Backspace"] * 6:
        await page.keyboard.press(key)
    await page.keyboard.type('up"')
    await page.keyboard.press("Control+Enter")
    await expect(result).to_contain_text("✓ Passed! To keep this")
    for key in "Escape", "Tab", "Enter":
        await page.keyboard.press(key)
    await expect(page.locator("#challenge-left-or-right")).to_be_visible()
    await expect(page.get_by_text("Another hint").locator("visible=true")).to_have_count(0)
    await page.get_by_text("A hint").locator("visible=true").click()
    await expect(page.get_by_text("Another hint").locator("visible=true")).to_have_count(1)
    secret = await sign_up(page, "ana", claim=True)
    await press(page, "Yes, that was me")
    await expect(page.locator("#link-go-up")).to_have_text("1 ✓")

    hall = Hall(server)
    for before, challenge in pairwise(PATH[:12]):
        await page.click(f"#link-{challenge.id}")
        await expect(page.locator(f"#challenge-{challenge.id}")).to_be_visible()
        await check(page, before.solution)
        action = f"challenges/{challenge.id}"
        theirs = await asyncio.to_thread(hall.as_pupil, action, "bo", code=before.solution)
        await expect(result).to_have_text(f"✗ Not yet. {theirs['why']}")
        x, y = theirs["states"][theirs["shown"]]["snakes"][0]["body"][0]
        await expect(page.locator("#position")).to_contain_text(f"Your head: x {x}, y {y}.")
        await photograph(page, f"challenge-{challenge.id}")
        if challenge in PATH[1:3] or challenge is PATH[11]:
            await check(page, challenge.solution)
            await expect(result).to_contain_text(SAVED)

    await page.click("#link-beat-careful")
    await check(page, PATH[11].solution)
    await expect(result).to_contain_text(re.compile(r"Playing game \d+ of 20"))
    await page.click("#link-walls")
    server.kill()
    await check(page, PATH[3].solution)
    await expect(result).to_contain_text("Passed here. Not saved yet.")
    server = serve(port=server.port)
    await expect(result).to_contain_text(SAVED)

    await page.emulate_media(color_scheme="dark")
    await check(page, "def move(game)\n    return 'up'")
    await expect(page.locator("#console")).to_contain_text("SyntaxError")
    await photograph(page, "challenge-dark")
    await page.click("#to-contest")
    await fits(page, "contest", "#enter", "#editor", "#board", "#run", sizes=LAPTOPS)

    admin = await visit(server, f"/admin#token={TOKEN}")
    anas_row = admin.locator("#pupils tr", has_text="ana")
    await expect(anas_row).to_contain_text(re.compile("⚠ Line 1: SyntaxError.*1–4, 12"))
    await fits(admin, "class", "#class-room", sizes=[(360, 740), (1280, 800)])
    await anas_row.get_by_role("button").click()
    await expect(admin.locator("#work")).to_contain_text("def move(game)\n")
    await photograph(admin, "class-code")
    projector = await visit(server, "/watch/contest/challenges")
    await expect(projector.locator("#count-walls")).to_have_text("1")
    await expect(projector.locator("body")).not_to_contain_text("ana")
    await fits(projector, "tally", "#address", "#count-beat-expert", sizes=[(1280, 720)])

    await sign_out(page)
    await expect(page.locator("#path")).not_to_contain_text("✓")
    phone = await without_python(visit)(server, "/code", **PHONE)
    await sign_in(phone, "ana", secret)
    await expect(phone.locator("#challenge-own-body")).to_be_visible()
    await fits(phone, "challenge", "#path", sizes=[(320, 568)])


async def test_pasted_code_is_mended_and_a_curly_quote_that_is_left_is_shown(serve, visit):
    page = await without_python(visit)(serve())
    await expect(page.locator("#join-class")).to_be_visible()
    paste = f"(text) => {EDITOR}.replaceRange(text, {{line: 0, ch: 0}}, {{line: 99}}, 'paste')"
    await page.evaluate(paste, "def move(game):\n\tx = “\n\u00a0   return “up”")
    assert (
        await page.evaluate(f"{EDITOR}.getValue()") == 'def move(game):\n    x = “\n    return "up"'
    )
    await expect(page.locator(".odd-character")).to_have_attribute("title", re.compile("U.201C"))
