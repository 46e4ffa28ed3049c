"""A pupil hands her brain in, and leaves."""

import re

import pytest
from playwright.async_api import expect

from tests.browser.pupils import press, sign_in, sign_up, without_python, write
from tests.browser.screens import PHONE, fits, photograph
from tests.entries.hall import BRIEF, Hall
from tests.in_process import TOKEN
from tests.submissions import GREEDY, moving

pytestmark = pytest.mark.needs("chromium")


async def test_she_enters_closes_the_browser_and_finds_her_rank_after_a_restart(serve, visit):
    computer = without_python(visit)
    server = serve(BRIEF)
    Hall(server).order("pause")
    laptop = await computer(server, viewport={"width": 1366, "height": 768})
    state = laptop.locator("#entry-state")
    secret = await sign_up(laptop, "ana")
    await write(laptop, moving("gam.food"))
    await press(laptop, "Enter the contest")
    await expect(laptop.locator("#entry-error")).to_contain_text("NameError")
    await expect(laptop.locator("div:has(> .faulty)")).to_contain_text("gam.food")
    await photograph(laptop, "entry-refused")

    await write(laptop, GREEDY)
    server.kill()
    await press(laptop, "Enter the contest")
    await expect(state).to_contain_text("Not entered yet")
    server = serve(BRIEF, port=server.port)
    await expect(state).to_contain_text(re.compile("This code is entered.*may close this page"))
    await write(laptop, f"{GREEDY}# more")
    await expect(state).to_contain_text("Your code has changed since")
    await photograph(laptop, "entry-changed")
    await laptop.context.close()
    server.kill()

    server = serve(BRIEF)
    Hall(server).order("resume")
    phone = await computer(server, **PHONE)
    await sign_in(phone, "ana", secret)
    await expect(phone.locator("#entry-state")).to_contain_text("Rank ")
    await expect(phone.locator("#entrant a").first).to_have_attribute("href", re.compile("replay"))

    admin = await visit(server, f"/admin#token={TOKEN}", timezone_id="Asia/Tokyo")
    await admin.get_by_label("Deadline").fill("2031-03-01T17:00")
    await press(admin, "Set deadline")
    await expect(phone.locator("#deadline")).to_contain_text("Deadline")
    assert Hall(server).contest()["deadline"] == "2031-03-01T08:00:00Z"
    await admin.get_by_label("Deadline").scroll_into_view_if_needed()
    await photograph(admin, "entry-admin")
    await phone.locator("#withdraw").scroll_into_view_if_needed()
    await fits(phone, "entry-ranked", "#entry-state", "#withdraw", sizes=[(360, 740)])
    projector = await visit(server, "/watch/contest")
    await expect(projector.locator("#deadline")).to_contain_text("Deadline")
    await expect(projector.locator("#standings")).to_contain_text("ana")
    await photograph(projector, "entry-projector")

    phone.on("dialog", lambda dialog: dialog.accept())
    await press(phone, "Withdraw")
    await expect(phone.locator("#entrant")).to_contain_text("withdrawn")
