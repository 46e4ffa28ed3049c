import re

import pytest
from playwright.async_api import expect

from tests.browser.screens import PATIENT, PHONE, fits, photograph
from tests.in_process import start_server, until

pytestmark = pytest.mark.needs("chromium")
CROWN_SOON = "[game]\nboard_width = 12\nboard_height = 1\nsnake_win_length = 5\n"


async def win_a_crown(server, name):
    while not server.room().seats.named(name).crowns:
        server.tick()
    await server.saved()


async def test_crowns_wait_through_a_long_absence_and_a_restart(tmp_path, visit, usual_port):
    async with start_server(PATIENT + CROWN_SOON, tmp_path, usual_port) as server:
        page = await visit(server, "/play/main", "ana", **PHONE)
        await win_a_crown(server, "ana")
        await page.goto("about:blank")
        await until(lambda: not server.room().seats.playing)
        server.clock.advance(3600)
        assert (await server.admin("GET", "/overview"))["rooms"][0]["kept"] == ["ana"]
    async with start_server(CROWN_SOON, tmp_path, usual_port) as server:
        stranger = await visit(server, "/play/main")
        await stranger.fill("#name", "ana")
        await stranger.keyboard.press("Enter")
        await expect(stranger.locator("#refusal")).to_contain_text("kept for someone else")
        await page.go_back()
        await until(lambda: server.room().seats.playing)
        assert server.room().seats.named("ana").crowns == 1


async def test_a_new_name_keeps_the_seat_and_a_link_moves_it(host, visit):
    server = await host("[game]\nsnake_win_length = 5\nboard_width = 12\nboard_height = 2")
    page = await visit(server, "/play/main", "ana", **PHONE)
    await server.player("bo")
    seats = server.room().seats
    seats.named("ana").crowns = 3
    await page.click("#you")
    await expect(page.locator("#rename")).to_contain_text("keep your crowns")
    await page.fill("#new-name", "bo")
    await page.keyboard.press("Enter")
    await expect(page.locator("#not-renamed")).to_contain_text("is taken")
    assert seats.named("ana").crowns == 3
    await page.fill("#new-name", "cy & 蛇")
    await page.keyboard.press("Enter")
    await expect(page.locator("#you")).to_have_text("cy & 蛇")
    assert seats.named("ana") is None
    assert seats.named("cy & 蛇").crowns == 3

    await page.reload()
    await page.click("#you")
    await page.click("#offer-move")
    await expect(page.locator("#move")).to_be_visible()
    link = await page.input_value("#link")
    assert await page.inner_text("#own-secret") in link
    laptop = await visit(server, link[link.index("/play") :])
    await expect(page.locator("#stopped")).to_contain_text("another device")
    await laptop.reload()
    await expect(laptop.locator("#you")).to_have_text("cy & 蛇")
    assert "secret" not in laptop.url


async def test_a_dead_connection_is_noticed_and_neither_a_death_nor_a_new_name_is_missed(
    host, visit, wifi
):
    server = await host(PATIENT)
    link = await wifi(server)
    page = await visit(link, "/play/arena", **PHONE)
    await page.clock.install()
    await page.reload()
    await page.fill("#name", "ana")
    await page.keyboard.press("Enter")
    await expect(page.locator("#you")).to_be_visible()
    await page.clock.pause_at(await page.evaluate("Date.now() / 1000 + 0.5"))
    link.down = True
    server.tick(85, "arena")
    await page.clock.run_for(3000)
    await expect(page.locator("#offline")).to_have_text("Reconnecting…")
    await page.click("#you")
    await page.fill("#new-name", "anna")
    await page.keyboard.press("Enter")
    link.down = False
    await page.clock.resume()
    await expect(page.locator("#you")).to_have_text("anna")
    await expect(page.locator("#dead")).to_contain_text(
        re.compile(r"While you were offline\s+You hit the wall"), use_inner_text=True
    )
    await photograph(page, "missed")


async def test_after_a_long_outage_the_new_snake_waits_to_be_asked_for(host, visit):
    server = await host(PATIENT)
    page = await visit(server, "/play/main", "ana", **PHONE)
    (connection,) = server.gateway.connections.values()
    connection.drop("the network has gone")
    server.clock.advance(61)
    await until(lambda: server.room().seats.playing)
    server.tick()
    await expect(page.locator("#dead")).to_contain_text(
        re.compile(r"While you were offline\s+Your snake left the board"), use_inner_text=True
    )
    assert not server.room().game.snakes
    await photograph(page, "long-outage")
    await page.click("#respawn")
    await until(lambda: server.room().game.snakes)


@pytest.mark.parametrize("room", ["main", "tictactoe"])
async def test_a_full_room_is_watched_until_a_place_is_free(host, visit, room):
    server = await host(f"[rooms.{room}]\nmax_players = 2")
    first = await server.player("bo", f"/ws/{room}")
    await server.player("cy", f"/ws/{room}")
    page = await visit(server, "/", **PHONE)
    await expect(page.locator(".room", has_text=room)).to_contain_text("full")
    await page.get_by_label(f"Play {room}").click()
    await page.fill("#name", "ana")
    await page.keyboard.press("Enter")
    await expect(page.locator("#full")).to_be_visible()
    server.tick(room=room)
    await expect(page.locator("#standings, #matches")).to_contain_text("cy")
    await fits(page, f"full-{room}", "#full")
    assert "max_players" not in await page.inner_text("body")
    await page.reload()
    await expect(page.locator("#full")).to_be_visible()
    await first.send("leave")
    await expect(page.locator("#you")).to_have_text("ana")
    assert room != "main" or len(server.room().game.snakes) == 2
    await expect(page.locator("#full")).to_be_hidden()


async def test_the_lobby_keeps_the_focus_as_it_refreshes(host, visit):
    server = await host()
    page = await visit(server, "/")
    await page.get_by_label("Play main").focus()
    await server.player("bo")
    await server.admin("POST", "/rooms", 201, name="finals")
    await expect(page.locator(".room", has_text="main")).to_contain_text("1 playing")
    await expect(page.get_by_label("Play finals")).to_be_visible()
    await expect(page.get_by_label("Play main")).to_be_focused()
    await photograph(page, "lobby")
