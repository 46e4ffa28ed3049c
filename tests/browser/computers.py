"""The computers that the browser tests sit at. Each is a browser context, with a tab open.

A page costs a third as much in a tab that has its process and its scripts already. So a test is
lent the computers of earlier tests, with their storage wiped, unless they were altered for good.
"""

from contextlib import AsyncExitStack
from unittest.mock import Mock

from tests.browser.screens import PHONE

WIPE_STORAGE = "localStorage.clear(); sessionStorage.clear();"
LAPTOP = {"viewport": {"width": 1280, "height": 720}}
# Only these are asked for often enough to be worth their memory.
COMMON_KINDS = LAPTOP, PHONE


class Tab:
    def __init__(self, page, kind=None):
        self.page, self.kind = page, kind
        self._is_used = False
        self._add_script = page.add_init_script
        self._scripts = AsyncExitStack()
        self._lasting_changes = [
            spy_on(page, "add_init_script"),
            spy_on(page, "emulate_media"),
            spy_on(page, "on"),
            spy_on(page, "route"),
            spy_on(page.clock, "install"),
            spy_on(page.context, "route"),
        ]

    async def open(self, url, script):
        """Open a test's first page. `script` runs before it, and before the test's later pages."""
        async with AsyncExitStack() as only_now:
            if self._is_used:
                await only_now.enter_async_context(await self._add_script(WIPE_STORAGE))
            if script:
                await self._scripts.enter_async_context(await self._add_script(script))
            self._is_used = True
            await self.page.goto(url)

    def can_be_lent_again(self):
        is_altered = any(change.called for change in self._lasting_changes)
        return self.kind in COMMON_KINDS and not is_altered and not self.page.is_closed()

    async def tidy(self):
        for other in self.page.context.pages:
            if other is not self.page:
                await other.close()
        await self.page.goto("about:blank")
        await self._scripts.aclose()
        if self.page.viewport_size != self.kind["viewport"]:
            await self.page.set_viewport_size(self.kind["viewport"])
        await self.page.mouse.move(0, 0)


def spy_on(owner, method):
    spy = Mock(wraps=getattr(owner, method))
    setattr(owner, method, spy)
    return spy


class Computers:
    def __init__(self, browser):
        self._browser = browser
        self._idle, self._lent, self._problems = [], [], []

    async def lend(self, options):
        """Return the tab of a computer that has these of Playwright's options for a context."""
        kind = LAPTOP | options
        tab = next((each for each in self._idle if each.kind == kind), None)
        if tab:
            self._idle.remove(tab)
        else:
            # Less motion spares the CPU.
            context = await self._browser.new_context(**{"reduced_motion": "reduce"} | kind)
            tab = await self.new_tab(context, kind)
        self._lent.append(tab)
        return tab

    async def new_tab(self, context, kind=None):
        page = await context.new_page()
        page.on("pageerror", lambda error: self._problems.append(error))
        page.on("console", self._check_console)
        return Tab(page, kind)

    def _check_console(self, line):
        if "Content Security" in line.text:
            self._problems.append(line.text)

    async def take_back(self):
        """End a test. Return its script errors, and its breaches of the content security policy."""
        lent, self._lent = self._lent, []
        for tab in lent:
            if tab.can_be_lent_again():
                await tab.tidy()
                self._idle.append(tab)
            else:
                await tab.page.context.close()
        problems, self._problems = self._problems, []
        return problems
