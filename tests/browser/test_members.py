"""One person is one member, whatever her name, room, tab or device."""

import json
from pathlib import Path

import pytest
from playwright.async_api import expect

from tests.browser.pupils import (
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
from tests.browser.screens import PATIENT, PHONE, fits, photograph
from tests.browser.test_seats import CROWN_SOON, win_a_crown
from tests.in_process import TOKEN
from tests.storage.releases import lay_out

pytestmark = pytest.mark.needs("chromium")
CONFIG = """
[rooms.monday]
contest = true
[rooms.royal]
contest = true
rules = "royale"
"""
SMALL_PHONE = [(320, 568)]


@pytest.fixture
def server(serve):
    return serve(CONFIG)


@pytest.fixture
def computer(visit):
    return without_python(visit)


def names_with_code(server, room):
    return [row["name"] for row in server.http.get(f"/api/rooms/{room}/brains").json()]


async def play_as(page, name):
    await page.fill("#name", name)
    await page.keyboard.press("Enter")


async def test_a_rename_reaches_her_other_tab_her_phone_her_rooms_and_her_replays(host, visit):
    server = await host(PATIENT + CROWN_SOON)
    first_tab = await visit(server, "/play/main", "Anna")
    await server.admin("POST", "/rooms/main/rounds", countdown_s=0)
    await win_a_crown(server, "Anna")
    await first_tab.click("#you")
    await first_tab.click("#offer-move")
    await expect(first_tab.locator("#link")).not_to_have_value("")
    link = await first_tab.input_value("#link")
    phone = await visit(server, link[link.index("/play") :], **PHONE)
    await expect(first_tab.locator("#stopped")).to_contain_text("another device")
    elsewhere = await visit(server, "/play/tictactoe", "Anna", beside=first_tab)

    await elsewhere.click("#you")
    await elsewhere.fill("#new-name", "Annie")
    await elsewhere.keyboard.press("Enter")
    await expect(phone.locator("#you")).to_have_text("Annie")
    for page in first_tab, phone:
        await press(page, "Play here")
        await expect(page.locator("#you")).to_have_text("Annie")
    await phone.reload()
    await expect(phone.locator("#you")).to_have_text("Annie")
    (seat,) = server.room().seats.by_id.values()
    assert (seat.name, seat.crowns) == ("Annie", 1)

    # The phone has not heard of her next name, and she types it there.
    await phone.goto(f"http://127.0.0.1:{server.port}/")
    await elsewhere.click("#you")
    await elsewhere.fill("#new-name", "Anne")
    await elsewhere.keyboard.press("Enter")
    await expect(elsewhere.locator("#you")).to_have_text("Anne")
    await phone.goto(f"http://127.0.0.1:{server.port}/play/race")
    await play_as(phone, "Anne")
    await expect(phone.locator("#you")).to_have_text("Anne")
    assert (await stored(phone)).count("snakehall.member.") == 1

    server.tick()
    round_id = server.room().round.id
    await server.admin("DELETE", "/rooms/main/rounds")
    await elsewhere.goto(f"http://127.0.0.1:{server.port}/replay/{round_id}?follow=Anna&tick=0")
    await expect(elsewhere.locator("#follow")).to_have_value("Anne")
    await expect(elsewhere.locator("#follow")).not_to_contain_text("Anna")


async def test_a_second_contest_asks_whether_the_name_is_hers_and_has_code_of_its_own(
    computer, server
):
    save_elsewhere(server, "monday", "Ana", "hers", "# for monday")
    page = await computer(server, "/code?room=royal#contest", **PHONE)
    await press(page, "I am new")
    await page.fill("#new-pupil", "Ana")
    await press(page, "Next")
    await expect(page.locator("#namesake")).to_contain_text("Somebody here has that name")
    await fits(page, "namesake", "#old-secret", "#someone-else", sizes=SMALL_PHONE)
    await sign_in(page, "Ana", "hers")
    await shows(page, "# for monday")
    await expect(page.locator("#editing")).to_have_text("Your code for royal")
    await expect(page.locator("#saving")).to_contain_text("A copy from monday")
    await fits(page, "copied", "#editing", "#saving", sizes=SMALL_PHONE)
    await write(page, "# for royal")
    await saved(page)
    await page.select_option("#room", "monday")
    await shows(page, "# for monday")
    await page.reload()
    await expect(page.locator("#editing")).to_have_text("Your code for monday")

    # A new secret, given under the second contest, opens her code in both.
    secret = server.http.post("/api/rooms/royal/secret", json={"name": "Ana"}).json()["secret"]
    await write(page, "# for monday, typed meanwhile")
    await expect(page.locator("#saving")).to_contain_text("Not saving.")
    await fits(page, "saving-locked", "#come-back", "#saving", sizes=SMALL_PHONE)
    await sign_in(page, "Ana", secret)
    await saved(page)
    await shows(page, "# for monday, typed meanwhile")
    await page.select_option("#room", "royal")
    await shows(page, "# for royal")


async def test_a_namesake_may_have_the_name_in_another_room_only(computer, server):
    save_elsewhere(server, "royal", "Ana", "hers", "# for royal")
    page = await computer(server, "/code?room=royal#contest")
    await press(page, "I am new")
    await page.fill("#new-pupil", "Ana")
    await press(page, "Next")
    await press(page, "I am someone else")
    await expect(page.locator("#not-signed-in")).to_contain_text("Pick another name")
    await page.select_option("#new-room", "contest")
    await press(page, "Next")
    await press(page, "I am someone else")
    await expect(page.locator("#given-secret")).to_be_visible()
    await expect(page.locator("#given-secret")).not_to_have_text("hers")


async def test_she_corrects_her_name_and_her_second_tab_goes_on_saving(computer, server):
    save_elsewhere(server, "monday", "ben", "ben's", "")
    page = await computer(server, "/code?room=monday#contest")
    secret = await sign_up(page, "Anan", own_computer=True)
    second_tab = await computer(server, "/code#contest", beside=page)
    await saved(second_tab)
    await page.click("#pupil")
    await page.get_by_text("Show my secret").click()
    await expect(page.locator("#secret")).to_have_text(secret, use_inner_text=True)
    await page.fill("#corrected-name", "ben")
    await press(page, "Change")
    await expect(page.locator("#not-renamed")).to_contain_text("taken in monday")
    await fits(page, "saving-rename", "#not-renamed", "#change-name", sizes=SMALL_PHONE)
    await page.fill("#corrected-name", "Anna")
    await press(page, "Change")
    await expect(page.locator("#pupil")).to_have_text("Anna")

    # Somebody at the same address is guessing at her secret meanwhile.
    for guess in "abcdef":
        refusal = server.http.post("/api/members/sign-in", json={"name": "Anna", "secret": guess})
    assert refusal.status_code == 429
    await write(second_tab, "# under the old name")
    await expect(second_tab.locator("#pupil")).to_have_text("Anna")
    await saved(second_tab)
    await page.reload()
    await shows(page, "# under the old name")


async def test_a_secret_that_opens_code_follows_the_sign_out_rules_on_a_play_page(computer, server):
    by_hand = await computer(server, "/play/main", **PHONE)
    await play_as(by_hand, "Ana")
    await expect(by_hand.locator("#you")).to_have_text("Ana")
    await by_hand.wait_for_function("() => sessionStorage['snakehall.playing-as.main']")
    (identity,) = await by_hand.evaluate(
        "Object.keys(localStorage).filter((key) => key.includes('.member.'))"
        ".map((key) => JSON.parse(localStorage[key]))"
    )
    save_elsewhere(server, "monday", "Ana", identity["secret"], "# written at home")

    # The next pupil at that computer finds her tab, reloads it, and types her name.
    await by_hand.click("#you")
    await press(by_hand, "Move to another device")
    await expect(by_hand.locator("#not-renamed")).to_contain_text("has saved code")
    await by_hand.reload()
    await expect(by_hand.locator("#join")).to_be_visible()
    page = await computer(server, "/play/race", beside=by_hand)
    await page.evaluate(
        "(kept) => (localStorage['snakehall.member.1'] = kept)", json.dumps(identity)
    )
    await play_as(page, "Ana")
    await expect(page.locator("#refusal")).to_contain_text("has saved code")
    assert identity["secret"] not in await stored(page)

    await page.fill("#secret", identity["secret"])
    await page.keyboard.press("Enter")
    await expect(page.locator("#you")).to_have_text("Ana")
    assert identity["secret"] not in await stored(page)
    await page.reload()
    await page.click("#you")
    await fits(page, "play-signed-in", "#own-device", "#sign-out", "#new-name")
    await expect(page.locator("#own-device")).to_be_visible()
    await press(page, "Sign out")
    await expect(page.locator("#join")).to_be_visible()
    assert identity["secret"] not in await page.evaluate("JSON.stringify(sessionStorage)")


async def test_an_old_seat_that_she_has_played_in_still_joins_her_code(computer, server):
    save_elsewhere(server, "monday", "Ana", "for her code", "# hers")
    page = await computer(server, "/play/main#name=Ana&secret=for-her-seat")
    await page.wait_for_function("() => sessionStorage['snakehall.playing-as.main']")
    await page.evaluate("localStorage.clear(), sessionStorage.clear()")
    await page.evaluate("localStorage['snakehall.secret.main.Ana'] = 'for-her-seat'")
    await page.reload()
    await play_as(page, "Ana")
    await page.wait_for_function("() => sessionStorage['snakehall.playing-as.main']")
    await page.goto(f"{server.url}/code#contest")
    await sign_in(page, "Ana", "for her code")
    await shows(page, "# hers")
    ana = server.http.post("/api/members/sign-in", json={"name": "Ana", "secret": "for her code"})
    assert sorted(ana.json()["rooms"]) == ["main", "monday"]
    assert "for-her-seat" not in await stored(page)


async def test_a_name_that_is_removed_and_restored_is_still_hers(computer, server):
    page = await computer(server, "/play/main")
    await play_as(page, "Dick")
    await page.wait_for_function("() => sessionStorage['snakehall.playing-as.main']")
    before = await page.evaluate("Object.values(localStorage).sort()")
    server.http.post("/api/names/remove", json={"name": "Dick"}).raise_for_status()
    await expect(page.locator("#stopped")).to_be_visible()
    await page.reload()
    await play_as(page, "Dick")
    await expect(page.locator("#refusal")).to_contain_text("host")
    assert await page.evaluate("Object.values(localStorage).sort()") == before


async def test_the_host_closes_reopens_and_deletes_a_contest_and_frees_an_address(computer, server):
    for name in "Ana", "junk-1", "junk-2":
        save_elsewhere(server, "monday", name, "key", f"# by {name}")
    pupil = await computer(server, "/code#contest")
    await sign_in(pupil, "Ana", "key")
    await shows(pupil, "# by Ana")
    admin = await computer(server, f"/admin#token={TOKEN}")
    questions = []
    admin.on("dialog", lambda dialog: questions.append(dialog.message) or dialog.accept())
    card = admin.get_by_role("article", name="monday")
    closed = admin.locator("#closed")

    await card.get_by_text("Close room").click()
    await write(pupil, "# by Ana, while it was closed")
    await expect(pupil.locator("#saving")).to_contain_text("monday is closed")
    async with admin.expect_download():
        await closed.get_by_text("Collect code").click()
    await closed.scroll_into_view_if_needed()
    await photograph(admin, "admin-closed")
    await closed.get_by_text("Reopen").click()
    await saved(pupil)
    await expect(card).to_contain_text("Names with saved code: 3")

    await card.get_by_text("Forget all 3…").click()
    await expect(card).to_contain_text("Names with saved code: 0, and 3 freed")
    await card.get_by_text("Close room").click()
    await closed.get_by_text("Delete…").click()
    await expect(closed).to_be_hidden()
    assert server.http.get("/api/rooms/monday/brains").status_code == 404
    assert "Nothing is lost" in questions[0]
    assert "No code is deleted" in questions[1]
    assert "all the code that was saved in it will be gone" in questions[-1]


@pytest.mark.parametrize("store", ["data"], indirect=True)
async def test_a_browser_that_403d288_left_has_all_its_people_and_their_work(computer, store):
    server = store()
    left = json.loads(
        (Path(__file__).parents[1] / "released/403d288/data-browser.json").read_text()
    )
    page = await computer(server, "/health")
    await page.evaluate("(keys) => Object.assign(localStorage, keys)", left)
    await page.goto(f"{server.url}/code#contest")
    await shows(page, "# Ana's, for monday\n# and not saved yet\n")
    await saved(page)
    await restore(page, "long ago")
    await shows(page, "# by nobody, long ago\n")

    # Her seats had secrets of their own. Showing both makes them hers, and leaves Bo's alone.
    await sign_out(page)
    await shows(page, "# by nobody\n")
    await sign_in(page, "Ana", "maple-otter-lamp-42")
    await press(page, "No, it is not mine")
    await correct_name(page, "Annie")
    await expect(page.locator("#pupil")).to_have_text("Annie")
    standings = server.http.get("/api/standings").json()
    assert {row["name"] for row in standings["main"]} == {"Annie", "Bo"}
    assert "Annie" in {row["name"] for row in standings["arcade"]}
    assert names_with_code(server, "royale") == ["Annie"]
    assert names_with_code(server, "friday") == ["Ana"]
    assert "secret.main.Ana" not in await stored(page)

    await page.goto(f"{server.url}/play/main")
    await play_as(page, "Bo")
    await expect(page.locator("#you")).to_have_text("Bo")
    assert "snakehall.secret" not in await stored(page)


@pytest.fixture
def store(request):
    start, _ = lay_out("403d288", request)
    return start
