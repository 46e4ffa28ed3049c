"""Signing in and saving at /code. The rules of saving are tested in tests/pages."""

from functools import partial

import pytest
from playwright.async_api import expect

from snakehall.editor.files import examples
from tests.browser.pupils import (
    EDITOR,
    SAVES,
    claim_code,
    correct_name,
    press,
    restore,
    save_elsewhere,
    saved,
    shows,
    sign_in,
    sign_out,
    sign_up,
    stored,
    without_python,
    write,
)
from tests.browser.screens import BLOCK_SITE_DATA, PHONE, fits

pytestmark = pytest.mark.needs("chromium")
CONFIG = "[rooms.contest]\ncontest = true"
SECRET = "key"
SMALL_PHONE = [(320, 568)]


@pytest.fixture
def server(serve):
    return serve(CONFIG)


@pytest.fixture
def computer(visit, server):
    return partial(without_python(visit), server)


def on_server(server, name, secret):
    """Return a pupil's newest code, followed by her earlier versions."""
    body = {"name": name, "secret": secret}
    answer = server.http.post("/api/rooms/contest/brains/open", json=body).json()
    return [answer["code"], *(version["code"] for version in answer["earlier"])]


def hours_later(hours):
    return f"Date.now = () => new Date().getTime() + {hours} * 3600_000; undefined"


async def save(page, code):
    await write(page, code)
    await saved(page)


async def write_while_away(page, code):
    await page.route(SAVES, lambda route: route.abort())
    await write(page, code)
    await expect(page.locator("#saving")).to_contain_text("Not saved yet")


async def test_a_new_pupil_on_a_phone_must_type_her_secret_back(computer, server):
    page = await computer(**PHONE)
    await write(page, "# before I had a name")
    await fits(page, "saving-nameless", "#join-class", "#saving", sizes=SMALL_PHONE)
    await press(page, "I am new")
    await page.fill("#new-pupil", "<b>ana</b>")
    await press(page, "Next")
    await fits(page, "saving-secret", "#given-secret", "#step-write-down button")
    secret = await page.locator("#given-secret").inner_text()
    await press(page, "I have written it down")
    await expect(page.locator("#given-secret")).to_be_hidden()
    await page.fill("#typed-back", "my real password")
    await press(page, "Start")
    await expect(page.locator("#not-signed-in")).to_contain_text("not your secret")
    await fits(page, "saving-type-back", "#typed-back", "#own-computer", sizes=SMALL_PHONE)
    await page.fill("#typed-back", f" {secret.upper().replace('-', '  ')} ")
    await press(page, "Start")
    await claim_code(page)
    await saved(page)
    await expect(page.locator("#pupil")).to_have_text("<b>ana</b>")
    await fits(page, "saving-signed-in", "#sign-out", "#saving", sizes=SMALL_PHONE)
    assert on_server(server, "<b>ana</b>", secret)[0] == "# before I had a name"
    assert "before I had" not in await stored(page)


async def test_only_her_own_computer_remembers_her_at_a_later_visit(computer):
    shared = await computer()
    secret = await sign_up(shared, "ana")
    await save(shared, "# ana's")
    await shared.reload()
    await shows(shared, "# ana's")
    assert secret not in await stored(shared)
    assert "ana's" not in await stored(shared)
    await expect((await computer(beside=shared)).locator("#come-back")).to_be_visible()

    await shared.get_by_role("link", name="Manual", exact=True).click()
    await shared.wait_for_url("**/docs")
    await shared.evaluate(hours_later(1))
    await shared.add_init_script(hours_later(1))
    await shared.get_by_role("link", name="Code", exact=True).click()
    await shows(shared, "# ana's")

    # A browser brings a closed tab back with its sessionStorage.
    await shared.add_init_script(hours_later(2))
    await shared.reload()
    await expect(shared.locator("#come-back")).to_be_visible()
    await expect(shared.locator("#saving")).to_contain_text("You were signed out")

    own = await computer()
    secret = await sign_up(own, "ben", own_computer=True)
    await save(own, "# ben's")
    later = await computer(beside=own)
    await shows(later, "# ben's")
    await sign_out(later)
    await expect(own.locator("#come-back")).to_be_visible()
    await own.evaluate(f"{EDITOR}.undo()")
    assert "ben's" not in await own.content()
    assert secret not in await own.content() + await stored(own)


async def test_a_refused_name_shows_no_rank_and_no_secret(computer, server):
    await server.player("ana", "/ws/contest", secret="My Big Dog 42")
    page = await computer()
    await press(page, "I am new")
    await page.fill("#new-pupil", "ana")
    await press(page, "I have a secret")
    await expect(page.locator("#old-pupil")).to_have_value("ana")
    await page.click("#to-new")
    await press(page, "Next")
    await expect(page.locator("#namesake")).to_be_visible()
    await sign_in(page, "Ana", "My Big Dog 42")
    await expect(page.locator("#not-signed-in")).to_contain_text("Nobody here has that name")
    await sign_in(page, "ana", "wrong")
    await expect(page.locator("#not-signed-in")).to_contain_text("secret")
    for hidden in "#entrant", "#given-secret", "#moving", "#pupil":
        await expect(page.locator(hidden)).to_be_hidden()
    await sign_in(page, "ana", "My Big Dog 42")
    await expect(page.locator("#entrant h2")).to_have_text("ana")


async def test_a_draft_waits_unseen_through_a_sign_out_and_does_not_go_over_newer_code(
    computer, server
):
    first_version = save_elsewhere(server, "contest", "ana", SECRET, "# last week's")
    save_elsewhere(server, "contest", "ben", SECRET, "# ben's")
    page = await computer()
    await sign_in(page, "ana", SECRET)
    await saved(page)
    await write_while_away(page, "# at school")
    await sign_out(page)
    await page.unroute(SAVES)

    await sign_in(page, "ben", SECRET)
    await shows(page, "# ben's")
    await press(page, "Earlier versions")
    await expect(page.locator("#history")).to_be_visible()
    assert "at school" not in await page.content()
    await press(page, "Close")
    await sign_out(page)

    save_elsewhere(server, "contest", "ana", SECRET, "# at home", base=first_version)
    await sign_in(page, "ana", SECRET)
    await expect(page.locator("#choice pre")).to_have_text(["# at school", "# at home"])
    await press(page, "Use the other")
    await shows(page, "# at home")
    await saved(page)
    assert on_server(server, "ana", SECRET)[:2] == ["# at home", "# at school"]


async def test_on_a_conflict_she_sees_both_and_can_restore_the_other(computer, server):
    start, *_ = examples().values()
    save_elsewhere(server, "contest", "ana", SECRET, start)
    one = await computer()
    other = await computer(**PHONE)
    for page in one, other:
        await sign_in(page, "ana", SECRET)
        await saved(page)
    await save(one, f"{start}# left")
    await write(other, f"{start}# right")
    await expect(other.locator("#choice mark")).to_have_text(["# right", "# left"])
    await other.keyboard.type(" \n")
    await other.keyboard.press("Escape")
    await fits(other, "saving-conflict", "#choice-answers", sizes=[(1366, 650), *SMALL_PHONE])
    await press(other, "Use what was typed here")
    await saved(other)
    assert on_server(server, "ana", SECRET)[:2] == [f"{start}# right", f"{start}# left"]

    await one.evaluate("dispatchEvent(new Event('focus'))")
    await shows(one, f"{start}# right")
    await restore(other, "has “# left”")
    await saved(other)
    assert on_server(server, "ana", SECRET)[:2] == [f"{start}# left", f"{start}# right"]
    await press(other, "Earlier versions")
    await other.locator("#versions summary").first.click()
    await fits(other, "saving-versions", "#versions summary >> nth=0", sizes=SMALL_PHONE)


async def test_code_with_no_name_is_not_taken_or_destroyed_by_the_next_pupil(computer, server):
    first = await computer()
    await write(first, "# somebody's")
    second = await computer(beside=first)
    await first.close()
    secret = await sign_up(second, "ben")
    await press(second, "No, it is not mine")
    await save(second, "# ben's")
    assert "# somebody's" not in on_server(server, "ben", secret)
    await sign_out(second)
    await shows(second, "# somebody's")
    await write(second, "# a third person's")
    await second.locator(".CodeMirror").click()
    await second.keyboard.press("Control+A")
    await second.keyboard.type("# Hal")
    for earlier in "# a third person's", "# somebody's":
        await restore(second, earlier)
        await shows(second, earlier)


async def test_what_the_released_page_left_is_still_there(computer, server):
    secret = "3735928559-195948557-4027445261-12648430"
    await server.player("ana", "/ws/contest", secret=secret, keep=True)
    page = await computer()
    released = {
        "snakehall.code": "# last week's",
        "snakehall.code.earlier": '[{"at":"12/1/26, 9:30 AM","code":"# older still"}]',
        "snakehall.name": "ana",
        "snakehall.secret.contest.ana": secret,
    }
    await page.evaluate("(keys) => Object.assign(localStorage, keys)", released)
    await page.evaluate(
        """sessionStorage["snakehall.entered"] = '{"room":"contest","name":"ana"}'"""
    )
    await page.reload()
    await shows(page, "# last week's")
    assert await sign_up(page, "ana", claim=True) == secret
    await expect(page.locator("#entrant h2")).to_contain_text("ana")
    assert secret not in await stored(page)
    await restore(page, "12/1/26, 9:30 AM")
    await saved(page)
    assert on_server(server, "ana", secret)[:2] == ["# older still", "# last week's"]


async def test_the_first_releases_one_secret_is_not_shown_to_the_next_pupil(computer, server):
    name = "Anna"
    secret = "3735928559-195948557-4027445261-12648430"
    await server.player("ana", "/ws/contest", secret=secret, keep=True)
    page = await computer()
    await page.evaluate("(secret) => { localStorage['snakehall.secret'] = secret; }", secret)
    assert await sign_up(page, "ana") == secret
    await correct_name(page, name)
    await expect(page.locator("#pupil")).to_have_text(name)
    await sign_out(page)
    for typed in "ana", name:
        await sign_in(page, typed, "")
        await expect(page.locator("#not-signed-in")).to_contain_text("Type your secret too")
    await press(page, "I am new")
    await press(page, "Next")
    await expect(page.locator("#namesake")).to_be_visible()


async def test_with_site_data_blocked_she_is_warned_until_she_signs_in(computer, server):
    page = await computer(script=BLOCK_SITE_DATA)
    await write(page, "# in memory")
    await expect(page.locator("#saving")).to_contain_text("cannot keep your code")
    secret = await sign_up(page, "ana", claim=True)
    assert on_server(server, "ana", secret)[0] == "# in memory"
    await write_while_away(page, "# at risk")
    await expect(page.locator("#saving")).to_contain_text("cannot keep your code")
    await page.unroute(SAVES)
    await write(page, "#" * 200_001)
    await expect(page.locator("#saving")).to_contain_text("Not saved. This code is over the limit")


async def test_a_server_with_no_contest_leaves_the_code_in_the_browser(visit, serve):
    page = await without_python(visit)(serve("[rooms.contest]\ncontest = false"))
    await expect(page.locator("#enter")).to_have_text("Join main")
    await expect(page.locator("#join-class")).to_be_hidden()
    await expect(page.get_by_label("Your name", exact=True)).to_be_visible()
    await write(page, "# mine")
    await page.reload()
    await shows(page, "# mine")
    await expect(page.locator("#saving")).to_have_text("Kept in this browser only")
