import pytest
from playwright.async_api import expect

from tests.in_process import TOKEN

pytestmark = pytest.mark.needs("chromium")


async def test_a_round_from_the_admin_page_to_its_replay(host, visit):
    server = await host("[game]\nboard_width = 12\nboard_height = 1\nsnake_win_length = 5")
    player = await visit(server, "/play/main", "ana")
    projector = await visit(server, "/watch/main")
    admin = await visit(server, f"/admin#token={TOKEN}")
    card = admin.get_by_role("article", name="main")
    await card.get_by_label("Seconds", exact=True).fill("8")
    await card.get_by_text("Start round").click()
    assert TOKEN not in admin.url
    await expect(projector.locator(".countdown")).to_have_text("3")
    server.tick(20)
    await expect(player.locator("#clock")).to_have_text("0:07")
    server.tick(35)
    await expect(projector.locator('.podium [data-rank="1"] bdi')).to_have_text("ana")
    async with admin.expect_download() as download:
        await admin.click("#csv")
    saved = await download.value
    saved_path = await saved.path()
    assert '"ana"' in saved_path.read_text()
    await admin.get_by_role("row", name="ana").get_by_text("Kick").click()
    await expect(player.locator("#stopped")).to_contain_text("The host removed you")

    await projector.goto(projector.url.replace("/watch/main", "/"))
    await expect(projector.locator("#all-time")).to_contain_text("ana")
    await projector.click("#replays a")
    await expect(projector.locator("#scrubber")).to_have_attribute("max", "55")
    await projector.locator("#scrubber").fill("54")
    await expect(projector.locator("#clock")).to_have_text("0:01")
    await projector.click("#forward")
    await expect(projector.locator(".podium")).to_be_visible()
    await projector.select_option("#speed", "8")
    await projector.locator("#scrubber").fill("30")
    await projector.click("#play")
    await expect(projector.locator("#scrubber")).to_have_value("55")


async def test_a_tie_for_the_podium_leaves_nobody_out(host, visit):
    server = await host("[game]\nseed = 1\nboard_width = 200\nboard_height = 200")
    projector = await visit(server, "/watch/main")
    for name in "abcde":
        await server.player(name)
    await server.admin("POST", "/rooms/main/rounds", seconds=1)
    await expect(projector.locator(".countdown")).to_have_text("3")
    server.tick(21)
    await expect(projector.locator(".level")).to_have_text("Also in place 1 · d · e")
    await expect(projector.locator("#standings .rank")).to_have_text(["1"] * 5)
