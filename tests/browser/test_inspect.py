import pytest
from playwright.async_api import expect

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
