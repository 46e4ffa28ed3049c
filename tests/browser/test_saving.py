"""Signing in and saving at /code. Neither needs Python, so its download is blocked."""

import pytest
from playwright.async_api import expect

from tests.browser.pupils import (
    EDITOR,
    press,
    restore,
    saved,
    shows,
    sign_in,
    sign_out,
    sign_up,
    stored,
    write,
)
from tests.browser.screens import PHONE, fits

pytestmark = pytest.mark.needs("chromium")
CONFIG = "[rooms.contest]\ncontest = true"
SAVES = "**/brains/save"
SMALL_PHONE = [(320, 568)]
BLOCK_SITE_DATA = """
for (const name of ["localStorage", "sessionStorage"]) {
  Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } });
}
"""


@pytest.fixture
def server(serve):
    return serve(CONFIG)


@pytest.fixture
def computer(visit, server):
    """Return a function that opens /code on a new computer, or in a new tab `beside` a page."""

    async def computer(beside=None, script="", at=server, **options):
        page = await visit(at, "/health", beside=beside, **options)
        await page.context.route("**/python-worker.js*", lambda route: route.abort())
        await page.add_init_script(script)
        await page.goto(f"{at.url}/code")
        return page

    return computer


def on_server(server, name, secret):
    """Return a pupil's newest code, followed by her earlier versions."""
    body = {"name": name, "secret": secret}
    answer = server.http.post("/api/rooms/contest/brains/open", json=body).json()
    return [answer["code"], *(version["code"] for version in answer["earlier"])]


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
    await press(page, "Yes, use it")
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
    # A browser brings a closed tab back with its sessionStorage.
    await shared.add_init_script("const now = Date.now(); Date.now = () => now + 3600_000")
    await shared.reload()
    await expect(shared.locator("#come-back")).to_be_visible()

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
    await press(page, "Next")
    await expect(page.locator("#not-signed-in")).to_contain_text("Somebody has that name")
    await press(page, "I have a secret")
    await sign_in(page, "Ana", "My Big Dog 42")
    await expect(page.locator("#not-signed-in")).to_contain_text("Nobody here has that name")
    await sign_in(page, "ana", "wrong")
    await expect(page.locator("#not-signed-in")).to_contain_text("secret")
    for hidden in "#entrant", "#given-secret", "#moving", "#pupil":
        await expect(page.locator(hidden)).to_be_hidden()
    await sign_in(page, "ana", "My Big Dog 42")
    await expect(page.locator("#entrant h2")).to_have_text("ana")


async def test_unsaved_work_waits_for_her_through_a_sign_out_and_a_closed_tab(computer, server):
    page = await computer()
    secret = await sign_up(page, "ana")
    await write_while_away(page, "# unsaved")
    await page.reload()
    await shows(page, "# unsaved")
    await sign_out(page)
    later = await computer(beside=page)
    await page.close()

    bens_secret = await sign_up(later, "ben")
    await save(later, "# ben's")
    await press(later, "Earlier versions")
    await expect(later.locator("#history")).to_be_visible()
    assert "unsaved" not in await later.content()
    await press(later, "Close")
    await sign_out(later)
    await sign_in(later, "ana", secret)
    await shows(later, "# unsaved")
    await saved(later)
    assert on_server(server, "ana", secret)[0] == "# unsaved"
    assert "# unsaved" not in on_server(server, "ben", bens_secret)
    assert "unsaved" not in await stored(later)


async def test_work_that_waited_does_not_go_over_her_newer_code(computer, server):
    school = await computer()
    secret = await sign_up(school, "ana")
    await write_while_away(school, "# at school")
    await sign_out(school)
    home = await computer()
    await sign_in(home, "ana", secret)
    await saved(home)
    await save(home, "# at home")

    await school.unroute(SAVES)
    await sign_in(school, "ana", secret)
    await expect(school.locator("#choice pre")).to_have_text(["# at school", "# at home"])
    await press(school, "Use the other")
    await shows(school, "# at home")
    await saved(school)
    assert on_server(server, "ana", secret)[:2] == ["# at home", "# at school"]


async def test_on_a_conflict_she_sees_both_and_can_restore_the_other(computer, server):
    one = await computer()
    secret = await sign_up(one, "ana")
    other = await computer(**PHONE)
    await sign_in(other, "ana", secret)
    await saved(other)
    start = on_server(server, "ana", secret)[0]
    await save(one, f"{start}# left")
    await write(other, f"{start}# right")
    await expect(other.locator("#choice mark")).to_have_text(["# right", "# left"])
    await other.keyboard.type(" \n")
    await other.keyboard.press("Escape")
    await fits(other, "saving-conflict", "#choice-answers", sizes=[(1366, 650), *SMALL_PHONE])
    await press(other, "Use what was typed here")
    await saved(other)
    assert on_server(server, "ana", secret)[:2] == [f"{start}# right", f"{start}# left"]

    await one.evaluate("dispatchEvent(new Event('focus'))")
    await shows(one, f"{start}# right")
    await restore(other, "has “# left”")
    await saved(other)
    assert on_server(server, "ana", secret)[:2] == [f"{start}# left", f"{start}# right"]
    await press(other, "Earlier versions")
    await other.locator("#versions summary").first.click()
    await fits(other, "saving-versions", "#versions summary >> nth=0", sizes=SMALL_PHONE)


@pytest.mark.parametrize("reloads", [False, True])
async def test_a_lost_reply_is_no_conflict(computer, server, reloads):
    async def lose_the_reply(route):
        await route.fetch()
        await route.abort()

    page = await computer()
    secret = await sign_up(page, "ana")
    await page.route(SAVES, lose_the_reply)
    await write(page, "# arrived")
    await expect(page.locator("#saving")).to_contain_text("Not saved yet")
    assert on_server(server, "ana", secret)[0] == "# arrived"
    await write(page, "# arrived, and more")
    if reloads:
        await page.reload()
    await page.unroute_all(behavior="wait")
    await saved(page)
    assert on_server(server, "ana", secret)[0] == "# arrived, and more"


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
    await restore(second, "somebody's")
    await shows(second, "# somebody's")


async def test_a_refusal_says_why_and_a_new_secret_loses_nothing(computer, server):
    page = await computer()
    await sign_up(page, "ana")
    await write(page, "#" * 99 + "\n" * 200_000)
    await expect(page.locator("#saving")).to_contain_text("Not saved. ")
    await page.get_by_label("Examples").select_option(index=2)
    await saved(page)

    secret = server.http.post("/api/rooms/contest/secret", json={"name": "ana"}).json()["secret"]
    await write(page, "# typed meanwhile")
    await expect(page.locator("#saving")).to_contain_text("Not saving.")
    await fits(page, "saving-locked", "#come-back", "#saving", sizes=SMALL_PHONE)
    await sign_in(page, "ana", secret)
    await saved(page)
    await shows(page, "# typed meanwhile")
    assert on_server(server, "ana", secret)[0] == "# typed meanwhile"


async def test_a_names_next_owner_is_not_shown_the_edits_that_were_waiting(computer, server):
    page = await computer()
    await sign_up(page, "ana")
    await save(page, "# saved")
    await write_while_away(page, "# the first ana's")
    await page.close()
    server.http.post("/api/rooms/contest/new-class")
    page = await computer(beside=page)
    secret = await sign_up(page, "ana")
    await saved(page)
    assert not any("first ana" in code for code in on_server(server, "ana", secret))


async def test_she_corrects_her_name_and_keeps_her_code_and_secret(computer, server):
    await server.player("ben", "/ws/contest", secret="ben's")
    page = await computer()
    secret = await sign_up(page, "Anan")
    await save(page, "# mine")
    elsewhere = await computer()
    await sign_in(elsewhere, "Anan", secret)
    await saved(elsewhere)
    await page.click("#pupil")
    await page.fill("#corrected-name", "ben")
    await press(page, "Change")
    await expect(page.locator("#not-renamed")).to_be_visible()
    await fits(page, "saving-rename", "#not-renamed", "#change-name", sizes=SMALL_PHONE)
    await page.fill("#corrected-name", "Anna")
    await press(page, "Change")
    await expect(page.locator("#pupil")).to_have_text("Anna")
    await page.reload()
    await shows(page, "# mine")

    await write(elsewhere, "# under the old name")
    await expect(elsewhere.locator("#saving")).to_contain_text("Nobody has the name")
    await sign_in(elsewhere, "Anna", secret)
    await saved(elsewhere)
    assert on_server(server, "Anna", secret)[0] == "# under the old name"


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


@pytest.mark.parametrize("name", ["ana", "Anna"])
async def test_the_first_releases_one_secret_is_not_shown_to_the_next_pupil(computer, server, name):
    secret = "3735928559-195948557-4027445261-12648430"
    await server.player("ana", "/ws/contest", secret=secret, keep=True)
    page = await computer()
    await page.evaluate("(secret) => { localStorage['snakehall.secret'] = secret; }", secret)
    assert await sign_up(page, "ana") == secret
    await page.click("#pupil")
    await page.fill("#corrected-name", name)
    await press(page, "Change")
    await expect(page.locator("#pupil")).to_have_text(name)
    await sign_out(page)
    await sign_in(page, name, "")
    await expect(page.locator("#not-signed-in")).to_contain_text("Type your secret too")
    await press(page, "I am new")
    await press(page, "Next")
    await expect(page.locator("#not-signed-in")).to_contain_text("Somebody has that name")


async def test_with_site_data_blocked_she_is_warned_until_she_signs_in(computer, server):
    page = await computer(script=BLOCK_SITE_DATA)
    await write(page, "# in memory")
    await expect(page.locator("#saving")).to_contain_text("cannot keep your code")
    secret = await sign_up(page, "ana", claim=True)
    assert on_server(server, "ana", secret)[0] == "# in memory"
    await write_while_away(page, "# at risk")
    await expect(page.locator("#saving")).to_contain_text("cannot keep your code")


async def test_a_server_with_no_contest_leaves_the_code_in_the_browser(computer, serve):
    page = await computer(at=serve("[rooms.contest]\ncontest = false", "--data", "other"))
    await expect(page.locator("#enter")).to_have_text("Join main")
    await expect(page.locator("#join-class")).to_be_hidden()
    await expect(page.get_by_label("Your name", exact=True)).to_be_visible()
    await write(page, "# mine")
    await page.reload()
    await shows(page, "# mine")
    await expect(page.locator("#saving")).to_have_text("Kept in this browser only")
