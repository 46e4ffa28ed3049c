"""Several classes on one server: each pupil gets to her own room, by whichever link she comes."""

import asyncio

import pytest
from playwright.async_api import expect

import snakehall
from tests.browser.pupils import press, saved, shows, sign_in, sign_out, sign_up, write
from tests.browser.screens import PHONE, fits

pytestmark = pytest.mark.needs("chromium")
CONFIG = """
[rooms.monday]
contest = true
[rooms.friday]
contest = true
rules = "royale"
"""
CODE = "def move(game):\n    return 'left'  # by Friday's Ana\n"


@pytest.fixture
def server(serve):
    return serve(CONFIG)


@pytest.fixture
def computer(server, visit):
    """Return a function that opens a path on a new phone, with Python's download blocked."""

    async def computer(path):
        page = await visit(server, "/health", **PHONE)
        await page.context.route("**/python-worker.js*", lambda route: route.abort())
        await page.goto(server.url + path)
        return page

    return computer


async def test_a_new_pupil_must_say_which_room_is_hers_unless_her_link_does(computer):
    page = await computer("/code")
    await press(page, "I am new")
    await expect(page.locator("#new-room:invalid")).to_be_visible()
    await fits(page, "which-room", "#new-room", sizes=[(320, 568)])
    await press(page, "Cancel")
    await sign_up(page, "Ana", room="friday")
    await expect(page.locator("#room")).to_have_value("friday")
    await expect(page.locator("#preset")).to_have_value("royale")

    await sign_out(page)
    await press(page, "I am new")
    await expect(page.locator("#new-room")).to_have_value("")

    linked = await computer("/code?room=monday")
    await press(linked, "I am new")
    await expect(linked.locator("#new-room")).to_have_value("monday")


async def test_signing_in_finds_her_code_although_another_class_has_her_name(computer):
    page = await computer("/code?room=monday")
    await sign_up(page, "Ana")
    await sign_out(page)
    secret = await sign_up(page, "Ana", room="friday")
    await write(page, CODE)
    await saved(page)

    next_week = await computer("/code")
    await sign_in(next_week, "Ana", "not-her-secret")
    await expect(next_week.locator("#not-signed-in")).to_contain_text("secret")
    await sign_in(next_week, "Ana", secret)
    await shows(next_week, CODE)
    await expect(next_week.locator("#room")).to_have_value("friday")

    # A link to another contest is followed, and she takes her code along.
    guest = await computer("/code?room=monday")
    await sign_in(guest, "Ana", secret)
    await shows(guest, CODE)
    await expect(guest.locator("#room")).to_have_value("monday")


async def test_a_contest_that_she_has_only_played_in_does_not_hide_her_code(computer, server):
    page = await computer("/code?room=friday")
    secret = await sign_up(page, "Ana")
    await write(page, CODE)
    await saved(page)
    join = {"name": "Ana", "room": "monday", "secret": secret}
    with await asyncio.to_thread(snakehall.connect, server.url, **join):
        second_contest = await computer("/code?room=monday")
        await sign_in(second_contest, "Ana", secret)
        await shows(second_contest, CODE)
