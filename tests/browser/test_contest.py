import asyncio
import re

import pytest
from playwright.async_api import expect

from tests.browser.screens import PATIENT, PHONE, fits, photograph
from tests.browser.test_projector import SCREENS, is_legible
from tests.in_process import TICKS, TOKEN

pytestmark = pytest.mark.needs("chromium")
CONFIG = PATIENT + "[rooms.contest]\ncontest = true\nseed = 1\nmove_ms = 50"


async def enter(server, count):
    return [await server.player(f"Maximilia-{n}", "/ws/contest", TICKS) for n in range(count)]


async def pass_time(server, seconds):
    for _ in range(round(seconds * 5)):
        server.clock.advance(0.2)
        await asyncio.sleep(0)
    await server.saved()


async def test_the_ladder_on_the_projector_and_an_entrants_own_page(host, visit):
    server = await host(CONFIG)
    projector = await visit(server, "/watch/contest")
    await expect(projector.locator("#idle")).to_be_visible()
    await enter(server, 24)
    await pass_time(server, 12)
    while len(server.room("contest").state().snakes) < 4:
        await pass_time(server, 0.2)
    await expect(projector.locator("#ladder li").first).to_contain_text(re.compile(r"^1.*\d\.\d$"))
    await expect(projector.locator("#standings .health")).to_have_count(4)
    for size in SCREENS:
        await fits(projector, "ladder", "#ladder li:last-child", "#qr", sizes=[size])
        assert await is_legible(projector, "#ladder bdi, #standings bdi")

    page = await visit(server, "/", **PHONE)
    await page.get_by_label("Enter contest").click()
    await page.get_by_role("link", name="Maximilia-7").click()
    await page.reload()
    await expect(page.locator("#entrant")).to_contain_text(
        re.compile("Rank .*late moves.*hit the wall")
    )
    await fits(page, "entrant", "#entrant h2", sizes=[(360, 740), (1280, 720)])
    async with page.expect_popup() as replay:
        await page.locator("#entrant a").first.click()
    await expect((await replay.value).locator("#standings .me")).to_contain_text("Maximilia-7")


async def test_the_host_is_asked_before_a_final_leaves_out_the_unranked(host, visit):
    server = await host(CONFIG)
    await enter(server, 2)
    await pass_time(server, 15)
    await server.player("late", "/ws/contest", TICKS)
    admin = await visit(server, f"/admin#token={TOKEN}")
    card = admin.get_by_role("article", name="contest")
    await expect(card).to_contain_text(re.compile(r"#\d.*#\d.*late0/5 games"))
    await admin.evaluate("() => { confirm = (question) => void (globalThis.asked = question) }")
    await card.get_by_text("Start final").click()
    assert "left out: late." in await admin.evaluate("asked")
    assert server.room("contest").status().stage == "ladder"
    await admin.evaluate("() => { confirm = () => true }")
    await card.get_by_text("Start final").click()
    await expect(card.locator("h2")).to_contain_text("final")
    page = await visit(server, "/play/contest?name=late", **PHONE)
    await expect(page.locator("#entrant")).to_contain_text("a final, which it is not in")


@pytest.mark.parametrize("count", [3, 8, 32])
async def test_a_final_from_the_admin_page_to_its_champion(host, visit, count):
    server = await host(CONFIG)
    await enter(server, count)
    projector = await visit(server, "/watch/contest")
    admin = await visit(server, f"/admin#token={TOKEN}")
    card = admin.get_by_role("article", name="contest")
    await expect(card.get_by_role("checkbox")).to_have_count(count)
    await card.get_by_role("checkbox").evaluate_all(
        "(boxes) => boxes.forEach((box) => box.click())"
    )
    await card.get_by_label("Best of").select_option("1")
    await card.get_by_text("Start final").click()
    await photograph(admin, "admin-contest")
    # Of three entrants, one has a bye, and so is named in the second round too.
    names_shown = 4 if count == 3 else count
    await expect(projector.locator(".duel bdi", has_text="Maximilia")).to_have_count(names_shown)
    for size in SCREENS:
        await fits(
            projector, f"bracket-{count}", ".round:last-child .duel:last-child", sizes=[size]
        )
        assert await is_legible(projector, ".duel bdi")
    while not server.room("contest").state().snakes:
        await pass_time(server, 0.2)
    await expect(projector.locator("#bracket")).to_be_hidden()
    await expect(projector.locator("#score")).to_contain_text("0 – 0")
    await photograph(projector, f"duel-{count}")
    while server.room("contest").status().stage != "champion":
        await pass_time(server, 5)
    await pass_time(server, 2)
    await projector.reload()
    await expect(projector.locator("#score")).to_contain_text("♛Maximilia")
    await photograph(projector, f"champion-{count}")
