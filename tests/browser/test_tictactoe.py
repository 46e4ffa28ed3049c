import pytest
from playwright.async_api import expect

from tests.browser.screens import PATIENT, PHONE, photograph
from tests.in_process import start_server, until

pytestmark = pytest.mark.needs("chromium")


async def test_two_browsers_by_mouse_and_keyboard(host, visit):
    server = await host(PATIENT)
    ana = await visit(server, "/play/tictactoe", "ana")
    await expect(ana.locator("#status")).to_contain_text("Waiting")
    bo = await visit(server, "/play/tictactoe", "bo")
    projector = await visit(server, "/watch/tictactoe")
    for cell, keys in (0, ["ArrowUp", "Enter"]), (1, ["6"]), (2, []):
        await ana.locator(".cell").nth(cell).click()
        await expect(bo.locator("#status")).to_have_text("Your turn" if keys else "You lose")
        for key in keys:
            await bo.keyboard.press(key)
    await expect(ana.locator("#status")).to_have_text("You win!")
    server.tick(room="tictactoe")
    for page in ana, projector:
        await expect(page.locator(".winning")).to_have_count(3)
    await ana.click("#again")
    await bo.get_by_text("Accept the rematch").click()
    await expect(ana.locator("#status")).to_have_text("Your turn")
    await bo.goto("about:blank")
    await expect(ana.locator("#aside")).to_contain_text("s to come back")
    server.clock.time += 30
    server.tick(room="tictactoe")
    await expect(ana.locator("#status")).to_have_text("You win!")
    await expect(ana.locator("#aside")).to_have_text("Your opponent left")
    await ana.click("#again")
    await ana.click("#bot")
    await expect(ana.locator("#o")).to_contain_text("perfect-bot")


async def test_a_rematch_that_is_not_answered_can_be_walked_away_from(host, visit):
    server = await host(PATIENT)
    bo = await server.player("bo", "/ws/tictactoe")
    ana = await visit(server, "/play/tictactoe", "ana", **PHONE)
    for his, hers in (0, 3), (1, 4), (8, 5):
        await bo.send("click", cell=his)
        await expect(ana.locator("#status")).to_have_text("Your turn")
        await ana.locator(".cell").nth(hers).click()
        await expect(ana.locator("#status")).not_to_have_text("Your turn")
    await ana.click("#again")
    await ana.get_by_text("Find someone else").click()
    await expect(ana.locator("#status")).to_have_text("Waiting for an opponent…")
    assert server.room("tictactoe").seats.named("ana").won == 1


async def test_a_match_outlasts_a_reload_and_a_restart_and_its_result_stays(
    tmp_path, visit, usual_port
):
    async with start_server("", tmp_path, usual_port) as server:
        ana = await visit(server, "/play/tictactoe", "ana", **PHONE)
        bo = await visit(server, "/play/tictactoe", "bo")
        for page, key in (ana, "1"), (bo, "4"), (ana, "2"), (bo, "5"):
            await expect(page.locator("#status")).to_have_text("Your turn")
            await page.keyboard.press(key)
        await ana.reload()
        await expect(ana.locator("#status")).to_have_text("Your turn")
    await expect(ana.locator("#offline")).to_be_visible()
    async with start_server("", tmp_path, usual_port) as server:
        await until(lambda: len(server.room("tictactoe").seats.by_connection) == 2)
        await expect(ana.locator("#x")).to_have_text("✕ ana (you)")
        await ana.locator(".cell").nth(2).focus()
        await ana.keyboard.press("Enter")
        await expect(ana.locator("#status")).to_have_text("You win!")
        await ana.keyboard.press("Enter")
        await expect(ana.locator("#again")).to_be_focused()
        await expect(bo.locator("#again")).to_have_text("Rematch")
        await bo.goto("about:blank")
        await expect(ana.locator("#aside")).to_have_text("Your opponent left")
        await expect(ana.locator("#status")).to_have_text("You win!")


async def test_an_opponent_who_silently_drops_is_missed_within_six_seconds(host, visit, wifi):
    server = await host()
    link = await wifi(server)
    await visit(link, "/play/tictactoe", "ana")
    bo = await visit(server, "/play/tictactoe", "bo", **PHONE)
    await expect(bo.locator("#status")).to_have_text("Their turn")
    _, bos_connection = server.gateway.connections.values()
    link.down = True
    for _ in range(3):
        server.clock.advance(2)
        await until(lambda: bos_connection.heard_at == server.clock.now())
    await expect(bo.locator("#aside")).to_contain_text("s to come back")
    await expect(bo.locator("#status")).to_have_text("Your opponent is offline")
    await photograph(bo, "opponent-offline")
