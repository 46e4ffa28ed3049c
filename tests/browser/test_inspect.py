import pytest
from playwright.async_api import expect

from tests.browser.screens import PHONE, fits

pytestmark = pytest.mark.needs("chromium")


async def test_bytes_are_decoded_or_diagnosed(host, visit):
    page = await visit(await host(), "/inspect")
    await page.select_option("[name=protocol]", "packet")
    for data, words in (
        ("00000001 0003 0057 0d", "From the client"),
        ("00000001 0003 0000 0d", "sums to 87"),
    ):
        await page.fill("textarea", data)
        await page.get_by_role("button", name="Inspect").click()
        await expect(page.locator("#result")).to_contain_text(words)
    await expect(page.get_by_label("WebSocket frame")).to_be_disabled()
    await page.fill("textarea", "00")
    await expect(page.locator("#result")).to_be_hidden()


async def test_the_sender_and_the_frame_decide_the_verdict(host, visit):
    page = await visit(await host(), "/inspect", **PHONE)
    for data, sender, frame, words in (
        ('{"type": "left"}', "my client", "auto", "Not valid"),
        ('{"type": "left"}', "the server", "auto", "Valid. From the server"),
        ('{"type": "ping"}', "my client", "binary", "Send JSON in a text frame"),
        ('{"type": "turn", "dir": 1, "qeue": true}', "my client", "text", 'mean "queue"?'),
    ):
        await page.fill("textarea", data)
        await page.get_by_label("Sent by").select_option(label=sender)
        await page.get_by_label("WebSocket frame").select_option(frame)
        await page.get_by_role("button", name="Inspect").click()
        await expect(page.locator("#result")).to_contain_text(words)
        await expect(page.locator("#result h2")).to_be_in_viewport()
    await fits(page, "inspect", sizes=[(1280, 800), (320, 568), (360, 1100)])
