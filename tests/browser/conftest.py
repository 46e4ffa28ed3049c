import shutil

import pytest
from playwright.async_api import async_playwright, expect

from tests.in_process import PATIENCE_S

expect.set_options(timeout=PATIENCE_S * 1000)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture
async def visit():
    """Opens pages. Any script error, or request to another host, fails the test."""
    problems = []
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=QUIET
        )

        async def visit(server, path, name=None, beside=None, origin=None, **options):
            origin = origin or f"http://127.0.0.1:{server.port}"
            page = await (
                beside.context if beside else await browser.new_context(**options)
            ).new_page()
            page.on("pageerror", lambda error: problems.append(error))
            page.on(
                "console",
                lambda line: "Content Security" in line.text and problems.append(line.text),
            )
            page.on(
                "request", lambda request: origin in request.url or problems.append(request.url)
            )
            await page.goto(origin + path)
            if name:
                await page.fill("#name", name)
                await page.keyboard.press("Enter")
                await expect(page.locator("#join")).to_be_hidden()
            return page

        yield visit
        await browser.close()
    assert problems == []
