"""A pupil opens their feedback page, from a file and with no network."""

import asyncio

import pytest
from playwright.async_api import expect

from tests.browser.screens import PHONE, photograph
from tests.processes import run_forked
from tests.submissions import hand_in

pytestmark = pytest.mark.needs("chromium")
MARKUP = "</pre></script><img src=x onerror=alert(1)>"
BRAIN = f"def move(game):\n    print({MARKUP!r})\n    return 'left'"


async def test_it_steps_through_a_loss_and_keeps_text_as_text(visit, tmp_path):
    hand_in(tmp_path / "in", {"<b>ana'_1_assignsubmission_file/<i>.py": BRAIN})
    flags = "--report", "marks", "--against", "careful", "--games", 2
    await asyncio.to_thread(run_forked, "mark", "in", *flags, cwd=tmp_path)
    (path,) = tmp_path.glob("marks/feedback/*.html")
    page = await visit(None, "", origin=path.as_uri(), offline=True, **PHONE)

    await expect(page.locator("h1")).to_have_text("<b>ana'")
    await expect(page.locator(".mark")).to_have_text("0 out of 100")
    await expect(page.locator("code")).to_contain_text("/<i>.py")
    await expect(page.locator("pre", has_text=MARKUP)).to_have_count(2)
    await expect(page.locator("img, b, i")).to_have_count(0)
    assert await page.evaluate("document.documentElement.scrollWidth") <= 360

    loss = page.locator("figure").last
    caption = loss.locator("figcaption")
    await expect(caption).to_contain_text("You (green): length")
    await loss.get_by_label("Step forward").tap()
    await expect(caption).to_contain_text("You hit the wall.")
    await photograph(page, "feedback")
    await loss.get_by_label("Tick").fill("0")
    await expect(caption).to_contain_text("Tick 0.")
    await loss.get_by_text("Play").tap()
    await expect(caption).to_contain_text("You hit the wall.")
