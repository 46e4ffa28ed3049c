import pytest
from playwright.async_api import expect

from tests.browser.screens import PATIENT, PHONE, photograph
from tests.in_process import start_server, until

pytestmark = pytest.mark.needs("chromium")


async def ask_for(page, name):
    await page.click("#you")
    await page.fill("#new-name", name)
    await page.keyboard.press("Enter")


async def test_a_mended_name_keeps_its_match_through_a_restart(tmp_path, visit, usual_port):
    async with start_server(PATIENT, tmp_path, usual_port) as server:
        page = await visit(server, "/play/tictactoe", "Ana", **PHONE)
        await server.player("bo", "/ws/tictactoe")
        await page.locator(".cell").nth(4).click()
        await ask_for(page, "bo")
        await expect(page.locator("#not-renamed")).to_contain_text("is taken")
        await photograph(page, "rename-refused")
        await page.fill("#new-name", "Anna")
        await page.keyboard.press("Enter")
        await expect(page.locator("#x")).to_contain_text("Anna (you)")
        await page.goto("about:blank")
    async with start_server(PATIENT, tmp_path, usual_port) as server:
        await page.go_back()
        await expect(page.locator("#you")).to_have_text("Anna")
        assert server.room("tictactoe").state().matches[0].board == "....x...."
        assert "Ana" not in await page.evaluate("JSON.stringify(localStorage)")


@pytest.mark.parametrize("name", ["Ana", "Anna"], ids=["request lost", "answer lost"])
async def test_a_rename_with_no_answer_never_loses_the_seat(host, visit, monkeypatch, name):
    server = await host(PATIENT)
    page = await visit(server, "/play/main", "Ana", **PHONE)
    seat = server.room().seats.named("Ana")
    with monkeypatch.context() as patch:
        if name == "Anna":
            patch.setattr(server.gateway.backplane.commits, "_announce", lambda news: None)
        else:
            patch.setattr(server.runtime, "handle", lambda command: None)
        await ask_for(page, "Anna")
        await until(lambda: seat.name == name)
        await server.saved()
        await page.goto("about:blank")
    await page.go_back()
    await expect(page.locator("#you")).to_have_text(name)
    await page.reload()
    await expect(page.locator("#you")).to_have_text(name)
    assert list(server.room().seats.by_id.values()) == [seat]
