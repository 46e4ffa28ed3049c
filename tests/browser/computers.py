"""The computers that the browser tests sit at. Each is a browser context, with a tab open.

A page costs a third as much in a tab that has its process and its scripts already. So a test is
lent the computers of earlier tests, without their init scripts, routes, listeners and other tabs.
Storage is wiped too, but only for the first page's origin. A computer that was altered for good is
not lent again, and `Tab` lists the alterations that it notices.
"""

from contextlib import AsyncExitStack
from unittest.mock import Mock
from urllib.parse import urlsplit

# Under a name, plain HTTP is no secure context, as on a real network.
HALL = "hall.test"
WIPE_STORAGE = "localStorage.clear(); sessionStorage.clear();"
LAPTOPS_SCREEN = {"width": 1280, "height": 720}
# Only laptops and phones are asked for often enough to be worth their memory.
COMMON_KINDS = {}, {"has_touch": True, "is_mobile": True}


class Tab:
    def __init__(self, page, kind=None):
        self.page, self.kind = page, kind
        self._is_used = False
        self._scripts = AsyncExitStack()
        self._add_script = page.add_init_script
        page.add_init_script = self._add_script_for_this_test
        self._listening = spy_on(page, "on")
        self._lasting_changes = [
            spy_on(page, "emulate_media"),
            spy_on(page.clock, "install"),
        ]

    async def _add_script_for_this_test(self, script):
        await self._scripts.enter_async_context(await self._add_script(script))

    async def open(self, url, script):
        """Open a test's first page. `script` runs before it, and before the test's later pages."""
        async with AsyncExitStack() as only_now:
            if self._is_used:
                await only_now.enter_async_context(await self._add_script(WIPE_STORAGE))
            if script:
                await self.page.add_init_script(script)
            self._is_used = True
            await self.page.goto(url)

    def can_be_lent_again(self):
        is_altered = any(change.called for change in self._lasting_changes)
        return self.kind in COMMON_KINDS and not is_altered and not self.page.is_closed()

    async def tidy(self):
        for other in self.page.context.pages:
            if other is not self.page:
                await other.close()
        for call in self._listening.call_args_list:
            self.page.remove_listener(*call.args)
        self._listening.reset_mock()
        await self.page.unroute_all()
        await self.page.context.unroute_all()
        await self.page.goto("about:blank")
        await self._scripts.aclose()
        await self.page.mouse.move(0, 0)


def spy_on(owner, method):
    spy = Mock(wraps=getattr(owner, method))
    setattr(owner, method, spy)
    return spy


class Computers:
    def __init__(self, browser):
        self._browser = browser
        self._idle, self._lent, self._problems = [], [], []

    async def lend(self, viewport=LAPTOPS_SCREEN, **kind):
        """Return the tab of a computer that has these of Playwright's options for a context."""
        tab = next((each for each in self._idle if each.kind == kind), None)
        if tab:
            self._idle.remove(tab)
            await tab.page.set_viewport_size(viewport)
        else:
            options = {"reduced_motion": "reduce"} | kind  # which spares the CPU
            context = await self._browser.new_context(viewport=viewport, **options)
            tab = await self.new_tab(context, kind)
        self._lent.append(tab)
        return tab

    async def new_tab(self, context, kind=None):
        page = await context.new_page()
        page.on("pageerror", lambda error: self._problems.append(error))
        page.on("console", self._check_console)
        page.on("framenavigated", self._check_host)
        return Tab(page, kind)

    def _check_console(self, line):
        if "Content Security" in line.text:
            self._problems.append(line.text)

    def _check_host(self, frame):
        """The policy keeps a page from loading anything elsewhere, but not from going there."""
        if urlsplit(frame.url).hostname not in (None, "127.0.0.1", HALL):
            self._problems.append(frame.url)

    async def take_back(self):
        """End a test. Return its script errors, and its attempts to reach another host."""
        async with AsyncExitStack() as each_even_if_one_fails:
            while self._lent:
                each_even_if_one_fails.push_async_callback(self._put_away, self._lent.pop())
        problems, self._problems = self._problems, []
        return problems

    async def _put_away(self, tab):
        try:
            if tab.can_be_lent_again():
                await tab.tidy()
                self._idle.append(tab)
        finally:
            if tab not in self._idle:
                await tab.page.context.close()
