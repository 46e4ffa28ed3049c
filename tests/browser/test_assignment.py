"""From a Moodle worksheet to a filled one, with buttons alone."""

import csv
import io
import re
import zipfile
from datetime import UTC, datetime, timedelta

import pytest
from playwright.async_api import expect

from tests.browser.pupils import press, saved, sign_in, sign_out, without_python, write
from tests.browser.screens import PHONE, fits, photograph
from tests.entries.hall import Hall
from tests.in_process import TOKEN
from tests.sheets.samples import moodle
from tests.submissions import GREEDY, ORIGINAL

pytestmark = pytest.mark.needs("chromium")
CONFIG = "[rooms.contest]\nmax_ticks = 40"
WORKSHEET = moodle("Ana Silva", "Cy Copier", "Lee Late", "Ex Tended", "Ned Never", "=<b>Bo</b> Li")
NOSY = f"print('</pre><script>parent.document.title = 1</script>')\n{ORIGINAL}"


def cells(text):
    return list(csv.reader(io.StringIO(text.removeprefix("\ufeff"))))


async def downloaded(page, button):
    async with page.expect_download() as download:
        await press(page, button)
    return await (await download.value).path()


async def set_time(admin, hours):
    moment = datetime.now(UTC) + timedelta(hours=hours)
    await admin.get_by_label("Deadline").fill(f"{moment:%Y-%m-%dT%H:%M}")


async def test_from_a_worksheet_to_a_filled_one(serve, visit, tmp_path):
    server = serve(CONFIG)
    hall = Hall(server)
    hall.order("pause")
    admin = await visit(server, f"/admin#token={TOKEN}", timezone_id="UTC")
    asked = []

    async def accept(dialog):
        asked.append(dialog.message)
        await dialog.accept()

    admin.on("dialog", accept)
    (tmp_path / "worksheet.csv").write_text(WORKSHEET)
    await press(admin, "Class list…")
    await admin.set_input_files("#list-file", tmp_path / "worksheet.csv")
    await expect(admin.locator("#list-summary")).to_contain_text("Found: 6. New: 6.")
    assert hall.get("class").json()["class"] == []
    await photograph(admin, "list-preview")
    await press(admin, "Use this list")
    _, *slips = cells((await downloaded(admin, "Save slips as CSV")).read_text())
    assert slips[-1][0] == "'=<b>Bo</b> Li"
    secrets = {name: secret for _, _, name, secret, _ in slips}
    await admin.evaluate("print = () => {}")
    await press(admin, "Print slips")
    await admin.emulate_media(media="print")
    await expect(admin.locator("#slips section").last).to_contain_text("Name: =<b>Bo</b>")
    await photograph(admin, "slips")
    await admin.emulate_media(media="screen")
    await admin.locator("#class-list").get_by_text("Close").click()

    def pupil(action, name, code, status=200):
        return hall.as_pupil(f"brains/{action}", name, status, secret=secrets[name], code=code)

    phone = await without_python(visit)(server, **PHONE)
    await press(phone, "I am new")
    await phone.fill("#new-pupil", "stranger")
    await press(phone, "Next")
    await expect(phone.locator("#not-signed-in")).to_contain_text("This class has a list")
    await sign_in(phone, "Ana", secrets["Ana"])
    await saved(phone)
    await write(phone, NOSY)
    await press(phone, "Enter the contest")
    await expect(phone.locator("#entry-state")).to_contain_text("This code is entered")
    pupil("enter", "Cy", ORIGINAL.replace("visits", "been_here"))
    pupil("save", "Ned", GREEDY)

    await set_time(admin, hours=24)
    await press(admin, "Set deadline")
    await admin.get_by_label("Extension for").fill("Ex")
    await press(admin, "Extend to that time")
    await expect(admin.locator("#pupils")).to_contain_text("has until")
    hall.order("deadline", at=datetime.now(UTC).isoformat())
    pupil("enter", "Lee", GREEDY, 409)
    pupil("save", "Lee", GREEDY)
    pupil("enter", "Ex", GREEDY)

    await admin.locator("#games").fill("4")
    await admin.locator("#marking").get_by_label("careful").uncheck()
    await press(admin, "Mark")
    state = admin.locator("#marking-state")
    await expect(state).to_contain_text("Marked: 4. With nothing to mark: 2.", timeout=60_000)
    await expect(admin.locator("#pupils tr", has_text="Cy Copier")).to_contain_text("(like Ana)")
    await admin.evaluate("scrollTo(0, 0)")
    await fits(admin, "marked", "#class-room", sizes=[(360, 740), (1280, 800)])
    await admin.locator("#pupils").get_by_role("button", name="Ana").click()
    await expect(admin.locator(".side-by-side")).to_contain_text(
        re.compile("visits.*been_here", re.S)
    )
    await admin.fill("#comment", "Well done!")
    await photograph(admin, "copies")
    await press(admin, "Save comment")
    await expect(admin.locator("#comment-state")).to_contain_text("Saved")
    await admin.keyboard.press("Escape")

    await expect(phone.locator("#feedback")).to_be_hidden()
    await press(admin, "Hand back")
    await press(phone, "Your mark")
    assert "These may still enter: Ex." in asked[-1]
    her_page = phone.frame_locator(".feedback iframe")
    await expect(her_page.locator("blockquote")).to_contain_text("Well done!")
    await expect(her_page.locator("canvas").first).to_be_visible()
    await expect(her_page.locator("body")).not_to_contain_text("Cy")
    assert await her_page.locator("body").evaluate("origin") == "null"
    await photograph(phone, "her-mark")
    await phone.keyboard.press("Escape")
    await sign_out(phone)
    await expect(phone.locator("#feedback")).to_be_hidden()

    marks = {row["id"]: row for row in hall.get("marking").json()["marks"]}
    assert "after the deadline" in marks["481224"]["problem"]
    assert "no entry" in marks["481226"]["problem"]
    expected = cells(WORKSHEET)
    for row in expected[1:]:
        mark = marks[row[0].split()[1]]["mark"]
        row[4] = "" if mark is None else f"{mark / 2:.2f}"
    assert [bool(row[4]) for row in expected[1:]] == [True, True, False, True, True, False]
    assert cells((await downloaded(admin, "Gradebook")).read_text()) == expected
    with zipfile.ZipFile(await downloaded(admin, "Feedback pages")) as archive:
        assert "Ana Silva_481222_assignsubmission_file/feedback.html" in archive.namelist()

    server.http.post("/api/rooms", json={"name": "second", "contest": True, "rules": "royale"})
    server.http.put("/api/rooms/second/class", json={"same_as": "contest"})
    await sign_in(phone, "Ana", secrets["Ana"])
    await fits(phone, "next-contest", "#next-contest", sizes=[(1366, 620), (360, 740)])
    await phone.get_by_role("link", name="Go to second").click()
    await expect(phone.locator("#editing")).to_have_text("Your code for second")
    await expect(phone.locator("#next-contest")).to_be_hidden()
