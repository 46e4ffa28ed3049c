import asyncio
import re

import pytest
from playwright.async_api import expect

from tests.browser.screens import fits, photograph
from tests.in_process import until

pytestmark = pytest.mark.needs("chromium")
SCREENS = [(1280, 720), (1920, 1080)]


async def texts(page, selector):
    return await page.locator(selector).all_inner_texts()


async def check_legible(page, selector):
    """Assert that no name is cut, and that each is at least a fiftieth of the screen high."""
    script = """(found) => found.length > 0 && found.every((e) => e.scrollWidth <= e.clientWidth
        && parseFloat(getComputedStyle(e).fontSize) >= innerHeight / 50)"""
    # A list that is drawn again between finding its names and measuring them has to be found again.
    for _ in range(20):
        if await page.locator(selector).evaluate_all(script):
            return
        await asyncio.sleep(0.1)
    pytest.fail(f"{await texts(page, selector)} cannot all be read at {page.viewport_size}")


@pytest.mark.parametrize("players", [2, 100])
async def test_snakes_read_from_the_back_of_the_room(host, visit, players):
    server = await host("[game]\nmax_players = 100\nseed = 1\nfood_count = 60")
    for n in range(players):
        await server.player(f"Maximiliana-{n}")
    page = await visit(server, "/watch/main")
    await page.clock.install()
    await server.admin("POST", "/rooms/main/rounds", countdown_s=0)
    server.tick(25)
    await expect(page.locator("#clock")).to_have_text("2:56")
    for size in SCREENS:
        await fits(page, f"projector-{players}", "#standings li:last-child", "#qr", sizes=[size])
        await check_legible(page, "#standings bdi")
    await expect(page.locator("#columns")).to_contain_text("Length")

    await server.admin("DELETE", "/rooms/main/rounds")
    await server.admin("POST", "/rooms/main/pause")
    server.tick()
    await page.reload()
    await expect(page.locator(".podium")).to_be_visible()
    await photograph(page, f"podium-{players}")
    read_names_and_ranks = """(rows) => rows.map((row) => [
        row.querySelector("bdi").innerText,
        Number(row.querySelector(".rank").innerText),
    ])"""
    shown = {}
    for _ in range(12):
        shown |= dict(await page.locator("#standings li").evaluate_all(read_names_and_ranks))
        if len(shown) == players:
            break
        await page.clock.run_for(4000)
    (result,) = await server.admin("GET", "/results.json")
    assert shown == {placing["name"]: placing["rank"] for placing in result["standings"]}


async def test_the_live_list_has_the_order_and_ranks_of_the_result(host, visit):
    server = await host("[game]\nfood_count = 0")
    for n in range(16):
        await server.player(f"bot-{n}")
    page = await visit(server, "/watch/main")
    await expect(page.locator("#qr")).to_have_attribute("src", re.compile("http"))
    await server.admin("POST", "/rooms/main/rounds", countdown_s=0)
    server.tick(25)
    # Five tie for seventh, which is one more than the round's clock has room for.
    foods = [0, 0, 0, 1, 2, 3, 3, 3, 3, 3, 4, 5, 6, 7, 8, 9]
    for score, food in zip(server.room().round.tallies.values(), foods, strict=True):
        score.food = food
    server.tick()
    await expect(page.locator("#standings .food").first).to_have_text("9")
    await expect(page.locator("#standings .rank").nth(10)).to_have_text("7")
    names = await texts(page, "#standings bdi")
    ranks = await texts(page, "#standings .rank")
    await photograph(page, "live-ranks")
    await server.admin("POST", "/rooms/main/pause")
    server.tick()
    late = await visit(server, "/watch/main")
    await expect(late.locator("#standings .rank")).to_have_text(ranks)

    await server.admin("DELETE", "/rooms/main/rounds")
    (result,) = await server.admin("GET", "/results.json")
    assert names == [placing["name"] for placing in result["standings"]]
    assert ranks == [str(placing["rank"]) for placing in result["standings"]]


@pytest.mark.parametrize("players", [2, 100])
async def test_matches_read_from_the_back_of_the_room(host, visit, players):
    server = await host()
    page = await visit(server, "/watch/tictactoe")
    for n in range(players):
        await server.player(f"Maximilia-{n}", "/ws/tictactoe")
    server.tick(room="tictactoe")
    await expect(page.locator("#standings")).to_contain_text(f"{players // 2} match")
    for size in SCREENS:
        await fits(page, f"matches-{players}", "#matches .match:last-child", sizes=[size])
        await check_legible(page, ".versus span")


async def test_it_says_why_it_has_stopped_and_stops_asking(host, visit):
    server = await host()
    page = await visit(server, "/watch/race")
    await until(lambda: server.gateway.connections)
    await server.admin("DELETE", "/rooms/race")
    await expect(page.locator("#stopped")).to_contain_text("This room has closed")
    await server.admin("POST", "/rooms", 201, name="race")
    await until(lambda: server.gateway.connections)
    await expect(page.locator("#stopped")).to_be_hidden()
    await page.clock.install()
    await server.admin("PUT", "/blocked/127.0.0.1")
    await expect(page.locator("#stopped")).to_contain_text("blocked this address")
    await page.clock.run_for(30_000)
    await expect(page.locator("#offline")).to_be_hidden()
    assert len(await server.admin("GET", "/connections")) == 2


async def test_replays_are_listed_in_pages_and_leave_nobody_out(host, visit):
    server = await host("[rooms.race]\nboard_width = 30\nboard_height = 30\nseed = 1")
    leaver = await server.player("leaver", "/ws/race")
    await server.player("crasher", "/ws/race")
    await server.admin("POST", "/rooms/race/rounds", seconds=8, countdown_s=1)
    server.tick(8, "race")
    await leaver.send("leave")
    await leaver.settle()
    server.tick(50, "race")
    await server.saved()
    for _ in range(10):
        await server.admin("POST", "/rooms/main/rounds")
        await server.admin("DELETE", "/rooms/main/rounds")
    page = await visit(server, "/")
    await expect(page.locator("#replays tr")).to_have_count(10)
    await page.click("#older")
    await expect(page.locator("#replays tr")).to_have_text([re.compile("race.*20.*leaver")])
    await page.click("#replays a")
    await expect(page.locator("#scrubber")).to_have_attribute("max", "57")
    for tick in 56, 3, 57:
        await page.locator("#scrubber").fill(str(tick))
        assert sorted(await texts(page, "#standings bdi")) == ["crasher", "leaver"]
        assert "won" not in await page.inner_text("#banner")
