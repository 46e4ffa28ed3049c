"""/code, over plain HTTP under a host name."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from tests.browser.computers import HALL
from tests.browser.pupils import NO_PYTHON, restore, write
from tests.browser.screens import PHONE, fits, photograph
from tests.processes import run_forked

pytestmark = pytest.mark.needs("chromium")
LAPTOP = (1366, 650)
WIDE_TABLET = (1024, 768)
TALL_TABLET = (768, 1024)
HUNG_MS = 4000
LAST_CHANCE_MS = 1000
CHANCY = """import random
def move(game):
    way = random.choice(game.safe_moves() + [game.toward(game.food)] * 9)
    print(game.tick, way, game.head, [rival.head for rival in game.others])
    return way
"""


@pytest.fixture
def open_editor(visit):
    async def open_editor(server, path="/code#contest", **options):
        page = await visit(server, path, origin=f"http://{HALL}:{server.port}", **options)
        assert not await page.evaluate("isSecureContext")
        return page

    return open_editor


async def ready(page):
    await expect(page.locator("#tick")).to_be_visible(timeout=60_000)
    await expect(page.locator("#tick")).not_to_be_empty()


async def test_practice_plays_as_cpython_does_and_explains_each_mistake(
    host, open_editor, tmp_path
):
    page = await open_editor(await host())
    console = page.locator("#console")
    verdict = page.locator("#verdict")
    faulty = page.locator("div:has(> .faulty)")
    await ready(page)
    for size in LAPTOP, WIDE_TABLET:
        await fits(page, "code", "#editor", "#console", "#board", "#enter", sizes=[size])
    await fits(page, "code", "#editor", "#run", "#board", sizes=[TALL_TABLET])

    await write(page, CHANCY)
    await page.get_by_label("expert", exact=True).check()
    await page.get_by_label("Seed").fill("7")
    # The second click comes while the game that the first has asked for is still starting.
    await page.get_by_label("Step forward").evaluate("(step) => { step.click(); step.click(); }")
    await expect(page.locator("#tick")).to_have_text("Tick 1")
    for tick in range(2, 13):
        await page.get_by_label("Step forward").click()
        await expect(page.locator("#tick")).to_have_text(f"Tick {tick}")
    await page.get_by_label("Step back").click()
    await expect(page.locator("#tick")).to_have_text("Tick 11")
    (tmp_path / "brain.py").write_text(CHANCY)
    rivals = [f"--against={name}" for name in ("greedy", "random", "expert")]
    flags = "--rules", "battle", "--seed", 7, "--plain", "--tick-ms", 0, *rivals
    solo = await asyncio.to_thread(run_forked, "solo", "--brain", "brain.py", *flags, cwd=tmp_path)
    assert (await console.inner_text()).splitlines() == solo.stderr.splitlines()[:12]
    await page.get_by_label("expert", exact=True).uncheck()

    for line, words in (
        ("    return gam.food", "NameError.*Did you mean: 'game'"),
        ("    return (", "SyntaxError"),
        ("    while True: print('spam' * 99)", "while True.*endless loop"),
    ):
        await write(page, f"def move(game):\n{line}")
        await page.get_by_text("Same seed again").click()
        await expect(console).to_contain_text(re.compile(words, re.S))
        await expect(faulty).to_contain_text(line)
    assert len(await console.inner_text()) < 3000
    await photograph(page, "code-error")
    await write(page, "def move(game):\n    return sum(range(10**9)) + sum(iter(int, 1))")
    await page.clock.install()
    await page.get_by_label("Step forward").click()
    await expect(verdict).to_be_empty()  # the code has loaded, so the next step is the move
    await page.get_by_label("Step forward").click()
    await page.clock.fast_forward(HUNG_MS)
    await page.clock.fast_forward(LAST_CHANCE_MS)
    await expect(console).to_have_text(re.compile("^It did not finish.*endless loop"))

    playing = "snakehall.play({'a': 'master', 'b': 'greedy'}, ticks=9, move_ms=5).ticks"
    await write(page, f"import snakehall\nprint({playing}, 'ticks')\ndef move(game): return 'up'")
    await page.get_by_role("button", name="Run").click()
    await expect(verdict).to_contain_text(
        re.compile("You hit the wall.*last position.*You chose up.*right")
    )
    await expect(console).to_contain_text("9 ticks")
    await photograph(page, "code-death")
    await page.get_by_label("Examples").select_option(label="Look one move ahead")
    await page.get_by_text("Play 20 games").click()
    await expect(verdict).to_contain_text(re.compile(r"You won (1\d|20) of 20"), timeout=60_000)


async def test_practice_has_the_rules_of_the_chosen_contest(host, visit):
    server = await host("[rooms.royale]\ncontest = true")
    page = await visit(server, "/code?room=royale#contest", script=NO_PYTHON)
    await expect(page.locator("#preset")).to_have_value("royale")
    await page.select_option("#room", "contest")
    await expect(page.locator("#preset")).to_have_value("battle")
    await page.goto(f"http://127.0.0.1:{server.port}/code?room=main")
    await expect(page.get_by_role("button", name="Join main")).to_be_visible()


async def test_code_is_never_lost_even_in_a_browser_that_is_too_old(host, open_editor, tmp_path):
    server = await host()
    too_old = "delete globalThis.WebAssembly"
    first = await open_editor(server, "/code", script=too_old)
    await expect(first.locator("#too-old")).to_be_visible()
    second = await open_editor(server, beside=first, script=too_old)
    for page, typed in (first, "# one"), (second, "# two"):
        await page.locator(".CodeMirror").click()
        await page.keyboard.press("Control+End")
        await page.keyboard.type(typed)
        for each in first, second:
            await expect(each.locator("#editor")).to_contain_text(typed)
    async with first.expect_download() as download:
        await first.locator("#download").click()
    saved = await download.value
    saved_path = await saved.path()
    assert saved.suggested_filename == "brain.py"
    assert saved_path.read_text().endswith("# one# two")

    (tmp_path / "mine.py").write_bytes("\ufeff# é\r\ndef move(game): pass\r\n".encode())
    await first.set_input_files("#file", tmp_path / "mine.py")
    await expect(first.locator("#editor")).to_contain_text("# é")
    assert await first.evaluate("localStorage['snakehall.code']") == "# é\ndef move(game): pass\n"
    await first.reload()
    await restore(first, "in this browser")
    await expect(first.locator("#editor")).to_contain_text("# one# two")


async def test_a_download_that_may_be_held_back_says_so_and_offers_another_way(host, open_editor):
    page = await open_editor(await host(), "/play/contest", **PHONE)
    async with page.expect_download():
        await page.get_by_role("link", name="Lua").click()
    await expect(page.locator("#held-back")).to_contain_text("press Keep")
    await fits(page, "held-back", "#held-back", sizes=[(320, 568)])
    await page.get_by_role("link", name="copy its files").click()
    await expect(page.locator("main")).to_contain_text(re.compile("bot.lua.*/contest", re.S))
    await fits(page, "starter", "h1", sizes=[(320, 568)])
