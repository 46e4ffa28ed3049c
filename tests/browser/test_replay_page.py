import pytest
from playwright.async_api import expect

from tests.browser.screens import fits
from tests.web.test_replay_titles import STAGE, store_game

pytestmark = pytest.mark.needs("chromium")
SIZES = [(1280, 720), (360, 740), (667, 331)]


async def test_a_finals_game_is_named_by_its_stage_and_opponents(host, visit, tmp_path):
    store_game(tmp_path, "final-cup-1", names=["Maximiliana-Theodora", "<b>ana</b>"], title=STAGE)
    server = await host()
    page = await visit(server, "/")
    title = f"{STAGE}: <b>ana</b> v Maximiliana-Theodora"
    await expect(page.locator("#replays a")).to_have_text(f"▶ cup · {title}")
    await page.locator("#replays").scroll_into_view_if_needed()
    await fits(page, "lobby-titles", "#replays", sizes=SIZES[:1])
    await fits(page, "lobby-titles", sizes=SIZES[1:])

    await page.click("#replays a")
    await expect(page.locator("#game-title")).to_have_text(title)
    await fits(page, "replay-title", "#game-title", "#board", sizes=SIZES)

    await server.admin("POST", "/names/remove", name="<b>ana</b>")
    await page.reload()
    await expect(page.locator("#game-title")).to_contain_text(f"{STAGE}: (removed 1) v Max")
