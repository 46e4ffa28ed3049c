import re

import pytest
from playwright.async_api import expect

from tests.browser.screens import fits, photograph
from tests.in_process import TOKEN, until

pytestmark = pytest.mark.needs("chromium")


async def test_a_wrong_token_then_a_new_room_with_its_own_rules(host, visit):
    server = await host()
    page = await visit(server, "/admin#token=wrong")
    await expect(page.locator("#wrong-token")).to_contain_text("not this server's token")
    await page.fill("#token", TOKEN)
    await page.keyboard.press("Enter")
    seconds = page.get_by_role("article", name="main").get_by_label("Seconds", exact=True)
    await seconds.fill("45")
    for label, value in {
        "Name": "finals",
        "Width": "9999",
        "Height": "12",
        "Seats": "6",
        "Food": "3",
    }.items():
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


async def test_controls_follow_the_server_and_a_double_click_counts_once(host, visit):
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


async def test_rows_stand_still_under_the_pointer_and_a_name_can_be_removed(host, visit):
    server = await host()
    first, second = await server.player("first"), await server.player("second")
    page = await visit(server, f"/admin#token={TOKEN}")
    page.on("dialog", lambda dialog: dialog.accept())
    remove = page.get_by_role("row", name="second").get_by_text("Remove name")
    await remove.hover()
    place = await remove.bounding_box()
    await first.socket.close()
    await (await server.connect()).join("")
    await expect(page.locator("#connections")).to_contain_text("empty username")
    assert await remove.bounding_box() == place
    await photograph(page, "admin-rows")
    await page.mouse.down()
    await page.mouse.up()
    assert (await second.expect("error"))["code"] == "kicked"
    await page.get_by_text("Restore second").click()
    await until(lambda: not server.gateway.directory.removed)
