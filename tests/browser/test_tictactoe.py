import pytest
from playwright.async_api import expect

pytestmark = pytest.mark.needs("chromium")


async def test_two_browsers_by_mouse_and_keyboard(host, visit):
    server = await host()
    ana = await visit(server, "/play/tictactoe", "ana")
    await expect(ana.locator("#status")).to_contain_text("Waiting")
    bo, projector = (
        await visit(server, "/play/tictactoe", "bo"),
        await visit(server, "/watch/tictactoe"),
    )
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
    await bo.close()
    await expect(ana.locator("#status")).to_have_text("Your opponent left")
    await ana.click("#again")
    await ana.click("#bot")
    await expect(ana.locator("#o")).to_contain_text("perfect-bot")
