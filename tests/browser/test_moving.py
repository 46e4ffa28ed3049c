"""Moving to another device, and getting a name back."""

import pytest
from playwright.async_api import expect

from tests.browser.screens import PHONE, fits
from tests.in_process import until

pytestmark = pytest.mark.needs("chromium")
STORE = "(items) => Object.assign(localStorage, items)"
# Secrets as the pages make them, and as the host does.
ANAS = {
    "main": "4294967295-4294967294-4294967293-4294967292",
    "arena": "0-4294967295-17-2147483648",
    "race": "maple-otter-lamp-42",
    "tictactoe": "4011111111-2222222222-3333333333-4044444444",
}


def stored(name, secrets):
    return {f"snakehall.secret.{room}.{name}": secret for room, secret in secrets.items()}


async def browser_with(visit, server, items, **options):
    page = await visit(server, "/health", **options)
    await page.evaluate(STORE, items)
    return page


async def go(page, server, path, name=None):
    await page.goto(f"http://127.0.0.1:{server.port}{path}")
    if name:
        await page.fill("#name", name)
        await page.keyboard.press("Enter")


async def offer_link(page):
    await page.click("#you")
    await page.click("#offer-move")
    await expect(page.locator("#seat-qr")).not_to_have_js_property("naturalWidth", 0)
    link = await page.input_value("#link")
    return link[link.index("/play") :]


async def test_old_seats_become_one_person_whom_a_link_moves_and_no_secret_is_lost(host, visit):
    server = await host()
    for room, secret in ANAS.items():
        await server.player("ana", f"/ws/{room}", secret=secret)
    someone_elses = stored("bo.ana", {"arena": "bos-secret"}) | {"snakehall.secret": "everyones"}
    phone = await browser_with(visit, server, stored("ana", ANAS) | someone_elses, **PHONE)
    await go(phone, server, "/play/main", "ana")
    link = await offer_link(phone)
    await fits(phone, "move-person", "#seat-qr", "#link")
    kept = await phone.evaluate("({...localStorage})")
    assert {key: kept[key] for key in kept if "secret" in key} == someone_elses

    laptop = await browser_with(visit, server, stored("ana", {"arena": "made for a refused join"}))
    await go(laptop, server, link)
    await expect(laptop.locator("#you")).to_have_text("ana")
    await go(laptop, server, "/play/tictactoe", "ana")
    await expect(laptop.locator("#you")).to_have_text("ana")
    for room, secret in ANAS.items():
        await server.player("ana", f"/ws/{room}", secret=secret)


async def test_a_released_link_and_the_first_releases_shared_secret_still_open(host, visit):
    server = await host()
    await server.player("ana", secret="1-2-3-4")
    await server.player("bo", "/ws/arena", secret="everyones")
    page = await browser_with(visit, server, {"snakehall.secret": "everyones"})
    await go(page, server, "/play/main#name=ana&secret=1-2-3-4")
    await expect(page.locator("#you")).to_have_text("ana")
    await go(page, server, "/play/arena", "bo")
    await expect(page.locator("#you")).to_have_text("bo")
    await go(page, server, "/play/race", "cy")
    assert "everyones" not in await offer_link(page)


async def test_a_refused_name_says_how_to_get_it_back_and_takes_a_secret(host, visit):
    server = await host()
    owner = await server.player("ana", secret="maple-otter-lamp-42")
    await owner.socket.close()
    await until(lambda: not server.room().seats.playing)
    page = await visit(server, "/play/main", **PHONE)
    await expect(page.locator("#secret")).to_be_hidden()
    await page.fill("#name", "ana")
    await page.keyboard.press("Enter")
    await expect(page.locator("#reclaim")).to_contain_text("Move to another device")
    await fits(page, "reclaim", "#name", "#refusal", "#secret")

    await page.fill("#secret", "Maple otter lamp 42")
    await page.keyboard.press("Enter")
    await expect(page.locator("#you")).to_have_text("ana")
    await page.reload()
    await expect(page.locator("#you")).to_have_text("ana")
