import dataclasses
import re

import pytest
from playwright.async_api import expect

from snakehall.rooms.kinds import KINDS
from snakehall.rooms.tictactoe.kind import TICTACTOE
from snakehall.web import pages
from tests.browser.screens import fits, photograph
from tests.in_process import TICKS, TOKEN, until
from tests.nim import NIM
from tests.web.test_connections_list import end_game

pytestmark = pytest.mark.needs("chromium")


async def test_a_wrong_token_then_a_new_room_with_its_own_rules(host, visit):
    server = await host()
    page = await visit(server, "/admin#token=wrong")
    await expect(page.locator("#wrong-token")).to_contain_text("not this server's token")
    await page.fill("#token", TOKEN)
    await page.keyboard.press("Enter")
    seconds = page.get_by_role("article", name="main").get_by_label("Seconds", exact=True)
    await seconds.fill("45")
    fields = {"Name": "finals", "Width": "9999", "Height": "12", "Seats": "6", "Food": "3"}
    for label, value in fields.items():
        await page.locator("#create").get_by_label(label).fill(value)
    await page.get_by_label("Edges").select_option("walls")
    await page.get_by_text("Create room").click()
    await expect(page.locator("#refused")).to_contain_text("board_width")
    await fits(page, "admin-error", "#refused", sizes=[(1280, 720), (390, 844)])
    await page.get_by_label("Width").fill("20")
    await page.keyboard.press("Enter")
    card = page.get_by_role("article", name="finals")
    await expect(card).to_contain_text(
        re.compile("/play/finals.*6 seats, 3 food.*20x12.*walls kill")
    )
    await expect(seconds).to_have_value("45")


async def test_controls_follow_the_server_count_a_double_click_once_and_seat_a_bot(host, visit):
    server = await host()
    page = await visit(server, f"/admin#token={TOKEN}")
    card = page.get_by_role("article", name="main")
    await expect(card.get_by_label("Milliseconds a tick")).to_have_value("200")
    await server.admin("POST", "/rooms/main/speed", tick_ms=90)
    await expect(card.get_by_label("Milliseconds a tick")).to_have_value("90")
    await server.admin("POST", "/rooms/main/rounds", countdown_s=0)
    server.tick()
    await card.get_by_text("Stop round").dblclick(delay=100)
    await expect(card.get_by_text("Clear podium")).to_be_enabled()
    assert server.room().round.phase == "over"
    await photograph(page, "admin")

    await card.get_by_label("House bot").select_option("greedy")
    await card.get_by_text("Add bot").click()
    await until(lambda: server.room().seats.bots)
    await card.get_by_text("Remove greedy").click()
    await until(lambda: not server.room().seats.bots)


async def test_rows_stand_still_under_the_pointer_and_a_name_can_be_removed(host, visit):
    server = await host()
    first = await server.player("first")
    second = await server.player("second")
    page = await visit(server, f"/admin#token={TOKEN}")
    page.on("dialog", lambda dialog: dialog.accept())
    remove = page.get_by_role("row", name="second").get_by_text("Remove name")
    await remove.hover()
    place = await remove.bounding_box()
    await first.socket.close()
    nameless = await server.connect()
    await nameless.join("")
    await expect(page.locator("#connections")).to_contain_text("empty username")
    assert await remove.bounding_box() == place
    await photograph(page, "admin-rows")
    await page.mouse.down()
    await page.mouse.up()
    assert (await second.expect("error"))["code"] == "kicked"
    await page.get_by_text("Restore second").click()
    await until(lambda: not server.gateway.directory.removed)


async def test_the_host_picks_a_name_that_exists_or_is_told_that_nobody_has_it(host, visit):
    server = await host()
    rude = await server.player("RudeWord")
    page = await visit(server, f"/admin#token={TOKEN}")
    page.on("dialog", lambda dialog: dialog.accept())
    verdict = page.locator("#name-verdict")
    await page.fill("#unwanted", "rudeword")
    await page.keyboard.press("Enter")
    await expect(verdict).to_contain_text("Nobody has the name “rudeword”")
    assert not server.gateway.directory.removed
    for width, height in (390, 844), (1280, 720):
        await page.set_viewport_size({"width": width, "height": height})
        await page.locator("#names").scroll_into_view_if_needed()
        await fits(page, "admin-names", "#found-names", sizes=[(width, height)])

    await page.get_by_text("Remove name “RudeWord”").click()
    assert (await rude.expect("error"))["code"] == "kicked"
    await expect(verdict).to_contain_text("No name like it was found")
    await page.get_by_text("Refuse “rudeword” in advance").click()
    await expect(verdict).to_contain_text("“rudeword” has been removed")
    assert server.gateway.directory.removed == {"RudeWord", "rudeword"}


async def test_a_silent_entrant_is_listed_first_and_a_projector_last(host, visit):
    server = await host()
    await visit(server, "/watch/contest")
    await until(lambda: server.gateway.connections)
    await server.player("healthy", "/ws/contest", TICKS)
    await server.player("silent", "/ws/contest", TICKS)
    end_game(server, "silent", sitting_out=True)
    page = await visit(server, f"/admin#token={TOKEN}")

    await expect(page.locator("#connections bdi")).to_have_text(["silent", "healthy", "watching"])
    await expect(page.locator(".refusal")).to_have_text([re.compile("sends no moves"), "", ""])
    await page.locator("#connections").scroll_into_view_if_needed()
    await photograph(page, "admin-silent")


async def create_room(form, server, name):
    """Submit the form, and return the room that it made as /api/rooms describes it."""
    await form.get_by_label("Name").fill(name)
    await form.get_by_label("Name").press("Enter")
    await expect(form.page.get_by_role("article", name=name, exact=True)).to_be_visible()
    rooms = (await server.http.get("/api/rooms")).json()
    return next(room for room in rooms if room["name"] == name)


async def test_the_tick_box_alone_says_whether_a_new_room_is_a_contest(host, visit):
    server = await host()
    await server.admin("DELETE", "/rooms/contest")
    form = (await visit(server, f"/admin#token={TOKEN}")).locator("#create")
    await form.get_by_label("A contest for bots").check()
    room = await create_room(form, server, "cup")
    assert (room["kind"], room["preset"]) == ("contest", "battle")

    await form.get_by_label("A contest for bots").uncheck()
    await form.get_by_label("Rules").select_option("battle")
    assert (await create_room(form, server, "contest"))["kind"] == "snake"


async def test_ticking_contest_gives_a_contests_presets_and_seats_unless_seats_were_typed(
    host, visit
):
    server = await host()
    form = (await visit(server, f"/admin#token={TOKEN}")).locator("#create")
    is_a_contest = form.get_by_label("A contest for bots")
    rules, seats = form.get_by_label("Rules"), form.get_by_label("Seats")
    await rules.select_option("tictactoe")
    await is_a_contest.check()
    await expect(rules).to_have_value("battle")
    await expect(rules).not_to_contain_text("tictactoe")
    await expect(form.get_by_label("Width")).to_have_value("11")

    await is_a_contest.uncheck()
    await rules.select_option("battle")
    await expect(seats).to_have_value("8")
    await is_a_contest.check()
    await expect(seats).to_have_value("128")
    room = await create_room(form, server, "cup")
    assert (room["kind"], room["rules"]["max_players"]) == ("contest", 128)
    await is_a_contest.uncheck()
    await expect(seats).to_have_value("8")

    await seats.fill("20")
    await is_a_contest.check()
    await expect(seats).to_have_value("20")
    room = await create_room(form, server, "small")
    assert (room["kind"], room["rules"]["max_players"]) == ("contest", 20)


async def open_admin_page_with_script(visit, server, path, script):
    """Open the admin page, with `script` in place of the file at `path` under web/static."""
    page = await visit(server, "/health")
    await page.route(
        f"**/static/*/{path}",
        lambda route: route.fulfill(body=script, content_type="text/javascript"),
    )
    await page.goto(page.url.replace("/health", f"/admin#token={TOKEN}"))
    return page


async def test_a_room_gets_the_controls_of_whatever_script_its_kind_names(monkeypatch, host, visit):
    kind = dataclasses.replace(TICTACTOE, admin_script="elsewhere.js")
    monkeypatch.setattr(pages, "KINDS", [kind])
    script = """export function controls(room) {
        const row = document.createElement("p");
        row.append(`The controls of ${room.name}`);
        return {sizes: ["9 cells"], rows: [row], update: () => ["running"]};
    }"""
    page = await open_admin_page_with_script(visit, await host(), "elsewhere.js", script)

    card = page.get_by_role("article", name="tictactoe")
    await expect(card).to_contain_text("0 playing · running")
    await expect(card).to_contain_text("seats, 9 cells.")
    await expect(card).to_contain_text("The controls of tictactoe")


async def test_a_new_kind_with_a_flag_gets_a_tick_box(monkeypatch, host, visit):
    kind = dataclasses.replace(NIM, flag="relay", admin_script="relay.js")
    monkeypatch.setattr(pages, "KINDS", [*KINDS, kind])
    script = 'export const flagLabel = "A relay";'
    page = await open_admin_page_with_script(visit, await host(), "relay.js", script)

    await page.get_by_label("A relay").check()
    await expect(page.get_by_label("Rules")).to_have_text("nim")
    await expect(page.get_by_label("Seats")).to_have_value("2")
    await expect(page.get_by_label("Width")).to_be_hidden()


async def test_a_kinds_script_that_does_not_load_leaves_the_rest_working(host, visit):
    page = await visit(await host(), "/health")
    await page.route("**/static/*/contest/admin.js", lambda route: route.abort())
    await page.goto(page.url.replace("/health", f"/admin#token={TOKEN}"))

    await expect(page.locator("#refused")).to_contain_text("contest rooms could not be loaded")
    await expect(page.get_by_role("article", name="contest")).to_contain_text("Close room")
    await expect(page.get_by_role("article", name="main")).to_contain_text("Start round")


async def test_a_phone_shows_who_is_refused_and_why_and_no_freed_names_secret(host, visit):
    server = await host()
    player = await visit(server, "/play/main", "ana")
    await (await server.connect()).join("ana")
    page = await visit(server, f"/admin#token={TOKEN}")
    await page.set_viewport_size({"width": 320, "height": 568})
    trouble = page.locator("#connections tr", has_text="ana (not joined)").locator(".refusal")
    await page.locator("#connections").scroll_into_view_if_needed()
    await expect(trouble).to_be_in_viewport(ratio=0.99)
    await photograph(page, "admin-connections")

    page.on("dialog", lambda dialog: dialog.accept())
    card = page.get_by_label("main", exact=True)
    await card.get_by_label("Whose secret").fill("ana")
    await card.get_by_role("button", name="New secret").click()
    await expect(player.locator("#stopped")).to_contain_text("given your name a new secret")
    await expect(card).to_contain_text("Tell ana the secret")
    await card.get_by_role("button", name="Release ana").click()
    await expect(card).not_to_contain_text("Tell ana")
