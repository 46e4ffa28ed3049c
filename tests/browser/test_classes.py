"""Several classes on one server: each pupil gets to her own room, by whichever link she comes."""

from functools import partial

import pytest
from playwright.async_api import expect

from tests.browser.pupils import (
    press,
    save_elsewhere,
    shows,
    sign_in,
    sign_out,
    sign_up,
    without_python,
)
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
    return partial(without_python(visit), server, **PHONE)


async def test_a_new_pupil_must_say_which_room_is_hers_unless_her_link_does(computer):
    page = await computer("/code#contest")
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

    linked = await computer("/code?room=monday#contest")
    await press(linked, "I am new")
    await expect(linked.locator("#new-room")).to_have_value("monday")


async def test_signing_in_finds_her_code_although_another_class_has_her_name(computer, server):
    secret = "Friday's"
    save_elsewhere(server, "monday", "Ana", "Monday's", "")
    save_elsewhere(server, "friday", "Ana", secret, CODE)

    next_week = await computer("/code#contest")
    await sign_in(next_week, "Ana", "not-her-secret")
    await expect(next_week.locator("#not-signed-in")).to_contain_text("secret")
    await sign_in(next_week, "Ana", secret)
    await shows(next_week, CODE)
    await expect(next_week.locator("#room")).to_have_value("friday")


async def test_a_contest_that_she_has_only_played_in_does_not_hide_her_code(computer, server):
    save_elsewhere(server, "friday", "Ana", "hers", CODE)
    await server.player("Ana", "/ws/monday", secret="hers")
    second_contest = await computer("/code?room=monday#contest")
    await sign_in(second_contest, "Ana", "hers")
    await shows(second_contest, CODE)
    await expect(second_contest.locator("#room")).to_have_value("monday")
