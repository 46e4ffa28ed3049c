import pytest
from playwright.async_api import expect

from tests.browser.screens import PHONE, PHONES, fits
from tests.browser.test_contest import CONFIG, enter, pass_time
from tests.browser.test_projector import SCREENS

pytestmark = pytest.mark.needs("chromium")


async def stays_readable(page, title, *selectors, sizes):
    """Assert that the page tells of the closing, above or below these elements."""
    notice = page.locator("#stopped")
    await expect(notice).to_contain_text("This room has closed")
    for size in sizes:
        await fits(page, title, "#stopped", *selectors, sizes=[size])
        notice_box = await notice.bounding_box()
        for selector in selectors:
            box = await page.locator(selector).bounding_box()
            assert box["y"] + box["height"] <= notice_box["y"]


async def test_the_last_podium_stays_readable(host, visit):
    server = await host()
    projector = await visit(server, "/watch/main")
    player = await visit(server, "/play/main", "ana", **PHONE)
    await server.player("bo")
    await server.player("cy")
    await server.admin("POST", "/rooms/main/rounds", countdown_s=0)
    server.tick(3)
    await expect(projector.locator("#clock")).to_contain_text(":")
    await server.admin("DELETE", "/rooms/main")

    await stays_readable(projector, "closed-podium", ".podium", ".tie-breaks", sizes=SCREENS)
    await expect(projector.locator(".invite")).to_be_hidden()
    await stays_readable(player, "closed-podium", ".podium", sizes=PHONES)


async def test_a_champion_and_the_bracket_stay_readable(host, visit):
    server = await host(CONFIG)
    await enter(server, 4)
    names = [f"Maximilia-{n}" for n in range(4)]
    await server.admin("POST", "/rooms/contest/final", names=names, best_of=1)
    while server.room("contest").status().stage != "champion":
        await pass_time(server, 5)
    projector = await visit(server, "/watch/contest")
    await expect(projector.locator("#score")).to_contain_text("♛Maximilia")
    await server.admin("DELETE", "/rooms/contest")

    await stays_readable(projector, "closed-champion", "#score", "#bracket", sizes=SCREENS)
