"""Screen sizes, and what must fit on them. SCREENSHOTS=DIR keeps a picture of each check."""

import os

from playwright.async_api import expect

PHONES = [(320, 568), (360, 740), (390, 844), (667, 331), (750, 342)]
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
# For a test that makes much time pass at once.
PATIENT = "[server]\nkeepalive_s = 0\n"
# An init script that does what Chromium does when site data is blocked.
BLOCK_SITE_DATA = """for (const name of ["localStorage", "sessionStorage"]) {
    const get = () => { throw new DOMException("Access is denied.", "SecurityError"); };
    Object.defineProperty(window, name, { get });
}"""


async def photograph(page, title):
    if folder := os.environ.get("SCREENSHOTS"):
        size = page.viewport_size
        await page.screenshot(path=f"{folder}/{title}-{size['width']}x{size['height']}.png")


async def fits(page, title, *selectors, sizes=PHONES):
    """Assert that at each size these elements are wholly in view, and nothing scrolls sideways."""
    for width, height in sizes:
        await page.set_viewport_size({"width": width, "height": height})
        for selector in selectors:
            await expect(page.locator(selector)).to_be_in_viewport(ratio=0.99)
        assert await page.evaluate("document.documentElement.scrollWidth") <= width
        await photograph(page, title)


async def swipe(page, *points):
    touch = await page.context.new_cdp_session(page)
    for index, (x, y) in enumerate(points):
        phase = "touchStart" if index == 0 else "touchMove"
        event = {"type": phase, "touchPoints": [{"x": x, "y": y}]}
        await touch.send("Input.dispatchTouchEvent", event)
    await touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
