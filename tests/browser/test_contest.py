import asyncio
import re
import zipfile

import pytest
from playwright.async_api import expect

from snakehall.games.snake.board import Heading
from snakehall.rooms.commands import Command
from snakehall.rooms.snake.messages import Turn
from tests.browser.screens import PATIENT, PHONE, fits, photograph
from tests.browser.test_projector import SCREENS, check_legible
from tests.in_process import TICKS, TOKEN, until

pytestmark = pytest.mark.needs("chromium")
CONFIG = f"""{PATIENT}
[rooms.contest]
contest = true
seed = 1
move_ms = 50
max_ticks = 20
bots = ["random"]  # the others think for longer
"""


async def enter(server, count):
    return [await server.player(f"Maximilia-{n}", "/ws/contest", TICKS) for n in range(count)]


async def pass_time(server, seconds):
    """Every Maximilia goes up on each turn. A socket would not keep up with this clock."""
    runner = server.runtime.runners["contest"]
    for _ in range(round(seconds * 20)):
        for seat in list(runner.room.seats.by_connection.values()):
            if seat.name.startswith("Maximilia"):
                runner.handle(Command("contest", seat.connection, Turn(Heading.UP)))
        server.clock.advance(0.05)
        await asyncio.sleep(0)
    await server.saved()


async def admin_card(server, visit, **options):
    admin = await visit(server, f"/admin#token={TOKEN}", **options)
    await admin.evaluate("() => { confirm = (question) => (globalThis.asked = question) }")
    return admin, admin.get_by_role("article", name="contest")


async def test_the_ladder_on_the_projector_and_an_entrants_own_page(host, visit):
    server = await host(CONFIG)
    projector = await visit(server, "/watch/contest")
    await expect(projector.locator("#idle")).to_be_visible()
    entrants = await enter(server, 24)
    await pass_time(server, 12)
    while len(server.room("contest").state().snakes) < 4:
        await pass_time(server, 0.2)
    await expect(projector.locator("#ladder li").first).to_contain_text(re.compile(r"^1.*\d\.\d$"))
    await expect(projector.locator("#standings .health")).to_have_count(4)
    for size in SCREENS:
        await fits(projector, "ladder", "#ladder li:last-child", "#qr", sizes=[size])
        await check_legible(projector, "#ladder bdi, #standings bdi")
    # Or each of these would have work to do in all the games that follow.
    await projector.goto("about:blank")
    for entrant in entrants[:4] + entrants[8:]:
        await entrant.socket.close()

    page = await visit(server, "/", **PHONE)
    await page.get_by_label("Enter contest").click()
    await page.get_by_role("link", name="Maximilia-7").click()
    await page.reload()
    await expect(page.locator("#entrant")).to_contain_text(
        re.compile("Rank .*late moves.*hit the wall")
    )
    await fits(page, "entrant", "#entrant h2", sizes=[(360, 740), (1280, 720)])
    await expect(page.locator("#how")).to_contain_text("first five games")
    await expect(page.locator("#ladder")).to_contain_text("unprotected")

    # Many games go by while the pointer rests on a link, which neither moves nor dies.
    link = page.locator("#entrant a").first
    await link.hover()
    href = await link.get_attribute("href")
    await pass_time(server, 30)
    async with (
        page.expect_response(re.compile("entrant")),
        page.expect_response(re.compile("/contest$")),
    ):
        pass
    assert await link.get_attribute("href") == href
    async with page.expect_popup() as replay:
        await link.click()
    await expect((await replay.value).locator("#standings .me")).to_contain_text("Maximilia-7")


async def test_the_host_sees_who_will_play_and_no_old_tick_changes_that(host, visit):
    server = await host(CONFIG)
    await enter(server, 3)
    await server.player("silent", "/ws/contest", TICKS)
    await pass_time(server, 15)
    admin, card = await admin_card(server, visit, **PHONE)
    line_up = card.locator(".line-up")
    await expect(line_up).to_contain_text("the top 3: Maximilia")
    await expect(card.locator(".entrants")).to_contain_text("silent0/5 games, sits out")
    await expect(admin.locator("#connections tr").first).to_contain_text("silent")
    await line_up.scroll_into_view_if_needed()
    await fits(admin, "line-up", sizes=[(360, 740)])
    page = await visit(server, "/play/contest?name=silent", **PHONE)
    await expect(page.locator("#entrant")).to_contain_text("so it sits out")

    await card.get_by_label("silent").check()
    await card.get_by_label("Maximilia-1").check()
    await expect(line_up).to_contain_text("the 2 whom you ticked: Maximilia-1, silent")
    await card.get_by_text("Start final").click()
    await expect(card.locator("h2")).to_contain_text("final")
    await page.goto(page.url.replace("silent", "Maximilia-0"))
    await expect(page.locator("#entrant")).to_contain_text("a final, which it is not in")
    await card.get_by_text("Back to the ladder").click()
    await expect(line_up).to_contain_text("the top 3: Maximilia")


async def test_the_host_forgets_the_names_of_one_address_and_starts_a_new_class(host, visit):
    server = await host(CONFIG)
    await enter(server, 3)
    assert (await server.http.get("/api/rooms/contest/entrants")).status_code == 401
    admin, card = await admin_card(server, visit)
    await expect(card.locator(".addresses")).to_contain_text("127.0.0.1 has 3 names")
    await card.get_by_text("Forget all 3").click()
    assert "Maximilia-0, Maximilia-1, Maximilia-2" in await admin.evaluate("asked")
    await expect(card.get_by_role("checkbox")).to_have_count(0)

    await server.player("ana", "/ws/contest", TICKS, secret="first")
    await card.get_by_text("Close entries").click()
    await expect(card.get_by_text("Open entries")).to_be_visible()
    await card.get_by_text("New class").click()
    await expect(card.get_by_text("Close entries")).to_be_visible()
    await server.player("ana", "/ws/contest", TICKS, secret="second")


async def test_the_host_sees_who_has_saved_collects_it_and_gives_a_new_secret(host, visit):
    server = await host(CONFIG)
    for name in "ana", "<b>bo</b>":
        claim = {"name": name, "secret": "key", "code": "a\nb"}
        assert (await server.http.post("/api/rooms/contest/brains/save", json=claim)).is_success
    admin, card = await admin_card(server, visit, **PHONE)
    await card.get_by_text("Release <b>bo</b>").click()
    await card.get_by_text("Names with saved code: 1, and 1 freed").click()
    await expect(card.locator(".saved-code")).to_contain_text(
        re.compile("ana.*2 lines<b>bo.*freed")
    )
    async with admin.expect_download() as download:
        await card.get_by_text("Collect code").click()
    assert (await download.value).suggested_filename == "contest.zip"
    with zipfile.ZipFile(await (await download.value).path()) as archive:
        assert archive.namelist() == ["ana/brain.py"]
    async with admin.expect_download() as download:
        await card.get_by_text("Collect newest code").click()
    with zipfile.ZipFile(await (await download.value).path()) as archive:
        assert sum(name.endswith("/brain.py") for name in archive.namelist()) == 2

    await card.get_by_label("Whose secret").fill("ana")
    await card.get_by_text("New secret").click()
    secret = await card.locator("code").text_content()
    await server.player("ana", "/ws/contest", TICKS, secret=secret)
    await fits(admin, "saved-code", sizes=[(360, 740)])
    await card.get_by_text("Delete freed code").click()
    await expect(card.locator("summary", has_text="saved code")).to_have_text(
        "Names with saved code: 1"
    )


async def test_the_projector_tells_of_a_wait_a_pause_and_a_forfeit(host, visit):
    server = await host(CONFIG)
    _, goes = await enter(server, 2)
    await server.admin("POST", "/rooms/contest/pause")
    projector = await visit(server, "/watch/contest")
    await expect(projector.locator("#ladder")).to_contain_text("Maximilia-1")
    await server.admin("POST", "/rooms/contest/final", names=["Maximilia-0", "Maximilia-1"])
    await goes.socket.close()
    await until(lambda: server.room("contest").seats.playing == 1)
    await pass_time(server, 10)
    news = projector.locator("#final-news")
    await expect(news).to_have_text(re.compile(r"Waiting for Maximilia-1: 2\d s\."))
    await fits(projector, "waiting", "#final-news", ".duel", sizes=SCREENS)
    await server.admin("POST", "/rooms/contest/pause")
    await projector.reload()
    await expect(news).to_have_text("Paused. Waiting for Maximilia-1.")
    await server.admin("POST", "/rooms/contest/resume")
    await pass_time(server, 31)
    await expect(news).to_contain_text("won by forfeit")
    await expect(projector.locator(".duel .loser")).to_have_text("Maximilia-1forfeit")
    await photograph(projector, "forfeit")


async def test_the_host_starts_a_final_among_all_whom_she_has_ticked(host, visit):
    server = await host(CONFIG)
    await enter(server, 32)
    admin, card = await admin_card(server, visit)
    await expect(card.get_by_role("checkbox")).to_have_count(32)
    await card.get_by_role("checkbox").evaluate_all(
        "(boxes) => boxes.forEach((box) => box.click())"
    )
    await card.get_by_label("Best of").select_option("1")
    await card.get_by_text("Start final").click()
    await photograph(admin, "admin-contest")
    await until(lambda: server.room("contest").status().stage == "final")
    final = (await server.http.get("/api/rooms/contest/contest")).json()["final"]
    assert (len(final["rounds"][0]), final["best_of"]) == (16, 1)


@pytest.mark.parametrize("count", [3, 8, 32])
async def test_a_final_on_the_projector_from_its_bracket_to_its_champion(host, visit, count):
    server = await host(CONFIG)
    await enter(server, count)
    names = [f"Maximilia-{n}" for n in range(count)]
    await server.admin("POST", "/rooms/contest/final", names=names, best_of=1)
    projector = await visit(server, "/watch/contest")
    # Of three entrants, one has a bye, and so is named in the second round too.
    names_shown = 4 if count == 3 else count
    await expect(projector.locator(".duel bdi", has_text="Maximilia")).to_have_count(names_shown)
    for size in SCREENS:
        await fits(
            projector, f"bracket-{count}", ".round:last-child .duel:last-child", sizes=[size]
        )
        await check_legible(projector, ".duel bdi")
    while not server.room("contest").state().snakes:
        await pass_time(server, 0.2)
    await expect(projector.locator("#bracket")).to_be_hidden()
    await expect(projector.locator("#score")).to_contain_text("0 – 0")
    await photograph(projector, f"duel-{count}")
    await projector.goto("about:blank")  # so that it draws no games that nobody looks at
    while server.room("contest").status().stage != "champion":
        await pass_time(server, 5)
    await pass_time(server, 2)
    await projector.go_back()
    await expect(projector.locator("#score")).to_contain_text("♛Maximilia")
    await photograph(projector, f"champion-{count}")
