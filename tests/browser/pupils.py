"""What a pupil does at /code."""

from playwright.async_api import expect

from tests.in_process import PATIENCE_S

EDITOR = "document.querySelector('.CodeMirror').CodeMirror"
SAVES = "**/brains/save"
NO_PYTHON = """globalThis.Worker = class {
    postMessage() { this.onerror(new Event("error")); }
    terminate() {}
};"""


def without_python(visit):
    """Return a function that opens a page on a new computer, or in a new tab `beside` a page.

    Python fails to start there, since signing in and saving do not need it.
    """

    async def computer(server, path="/code#contest", script="", **options):
        return await visit(server, path, script=NO_PYTHON + script, **options)

    return computer


async def write(page, code):
    await page.evaluate(f"(code) => {EDITOR}.setValue(code)", code)


async def shows(page, code):
    """Wait until the editor holds exactly this code."""
    try:
        await expect(page.locator("#editor")).to_contain_text(code.strip().splitlines()[-1].strip())
    finally:
        assert await page.evaluate(f"{EDITOR}.getValue()") == code


async def press(page, words):
    button = page.get_by_role("button", name=words, exact=True)
    await button.last.click(timeout=PATIENCE_S * 1000)


async def saved(page):
    await expect(page.locator("#saving")).to_have_text("Saved on the server")


def save_elsewhere(server, room, name, secret, code, base=0):
    """Save as from another computer, and return the version. The first save makes the member."""
    body = {"name": name, "secret": secret, "code": code, "base": base}
    answer = server.http.post(f"/api/rooms/{room}/brains/save", json=body)
    return answer.raise_for_status().json()["version"]


async def sign_up(page, name, own_computer=False, claim=False, room=None):
    """Take a new name, and return its secret. With `claim`, the code in the editor is hers."""
    await press(page, "I am new")
    await page.fill("#new-pupil", name)
    if room:
        await page.select_option("#new-room", room)
    await press(page, "Next")
    await expect(page.locator("#given-secret")).to_be_visible()
    secret = await page.locator("#given-secret").inner_text()
    await press(page, "I have written it down")
    await page.fill("#typed-back", secret)
    await page.set_checked("#own-computer", own_computer)
    await press(page, "Start")
    await expect(page.locator("#pupil")).to_have_text(name)
    if claim:
        await claim_code(page)
    await saved(page)
    return secret


async def claim_code(page):
    """Say that the code with no name is hers, and wait until the page begins to save it.

    The page hears her answer a frame later. Until then, "Saved" is about the code that she had.
    """
    await expect(page.locator("#choice")).to_be_visible()
    async with page.expect_request(SAVES):
        await press(page, "Yes, use it")


async def sign_in(page, name, secret):
    if not await page.locator("#sign-in").is_visible():
        await press(page, "Sign in")
    await page.fill("#old-pupil", name)
    await page.fill("#old-secret", secret)
    await press(page, "Open my code")


async def sign_out(page):
    await press(page, "Sign out")
    await expect(page.locator("#pupil")).to_be_hidden()


async def correct_name(page, name):
    await page.click("#pupil")
    await page.fill("#corrected-name", name)
    await press(page, "Change")


async def restore(page, words):
    """Restore the earlier version whose line in the list has these words."""
    await press(page, "Earlier versions")
    await page.locator("#versions summary", has_text=words).first.click()
    await press(page, "Restore")


async def stored(page):
    """Return everything that the browser keeps for a later visit, as one text."""
    return await page.evaluate("JSON.stringify(localStorage)")
