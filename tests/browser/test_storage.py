"""The pages in a browser that blocks site data, or has no room for more."""

import pytest
from playwright.async_api import expect

from tests.browser.screens import BLOCK_SITE_DATA
from tests.in_process import TOKEN

pytestmark = pytest.mark.needs("chromium")
USE_FULL_STORAGE = """async () => {
    const { local } = await import("/static/any/common/storage.js");
    const kept = [local.setItem("a", "old"), local.setItem("a", "x".repeat(6e6))];
    const whileFull = [local.getItem("a").length, local.keys()];
    local.setItem("a", "new");
    const afterwards = local.getItem("a");
    local.removeItem("a");
    return [kept, whileFull, afterwards, local.keys()];
}"""


async def test_people_play_and_the_host_logs_in_with_site_data_blocked(host, visit):
    server = await host()
    page = await visit(server, "/health", script=BLOCK_SITE_DATA)
    origin = page.url.removesuffix("health")
    for room in ("main", "tictactoe"):
        await page.goto(f"{origin}play/{room}")
        await page.fill("#name", "ana")
        await page.keyboard.press("Enter")
        await expect(page.locator("#you")).to_have_text("ana")
    await page.goto(f"{origin}admin#token={TOKEN}")
    await expect(page.get_by_role("article", name="main")).to_be_visible()


async def test_a_value_that_does_not_fit_is_kept_while_the_page_is_open(host, visit):
    page = await visit(await host(), "/health")
    assert await page.evaluate(USE_FULL_STORAGE) == [[True, False], [6e6, ["a"]], "new", []]
