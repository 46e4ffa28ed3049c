"""A brain at /code that raises sends no turn, and its author is told when it sits out."""

import pytest
from playwright.async_api import expect

from tests.browser.pupils import sign_up, write
from tests.browser.screens import photograph
from tests.browser.test_code import ready
from tests.in_process import until

pytestmark = pytest.mark.needs("chromium")
CONFIG = "[rooms.contest]\nmin_move_ms = 5\nmove_ms = 200\nmax_ticks = 10"
# The page hears no `game_over` but the test's, so that the test decides their order.
INTERCEPT = """
globalThis.Worker = class extends Worker {
  constructor(url, options) {
    super(url, options);
    if (!String(url).includes("link-worker")) return;
    this.addEventListener("message", (event) => {
      if (event.data.message?.type === "game_over") event.stopImmediatePropagation();
    });
    globalThis.endGame = (sitting_out) =>
      this.onmessage({ data: { message: { type: "game_over", id: "g", rank: 4, sitting_out } } });
  }
};
"""


async def test_a_brain_that_raises_sits_out_until_it_is_mended(serve, visit):
    server = serve(CONFIG, "--trace")
    page = await visit(server, "/code", viewport={"width": 390, "height": 844})
    await ready(page)
    await page.evaluate(f"() => {{ {INTERCEPT} }}")
    await write(page, "def move(game):\n    return 1 / 0")
    await sign_up(page, "ana", claim=True)
    await page.get_by_role("button", name="Enter the contest").click()
    await expect(page.locator("#console")).to_contain_text("In contest, you", timeout=60_000)
    await page.evaluate("endGame(true)")
    await expect(page.locator("#live")).to_contain_text("you sit out")
    await page.locator("#live").scroll_into_view_if_needed()
    await photograph(page, "code-sitting-out")
    assert "sent Turn" not in server.output

    await write(page, "def move(game):\n    return None")
    await until(lambda: "sent Turn" in server.output)
    await page.evaluate("endGame()")
    await expect(page.locator("#live")).to_contain_text("as ana again")
    await page.evaluate("endGame(true)")
    await expect(page.locator("#live")).to_contain_text("you sit out")
