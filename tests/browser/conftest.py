import asyncio
import os
import shutil
from contextlib import AsyncExitStack
from types import SimpleNamespace

import pytest
from playwright.async_api import async_playwright, expect

from tests.browser.computers import HALL, Computers
from tests.in_process import PATIENCE_S
from tests.processes import is_listening

expect.set_options(timeout=PATIENCE_S * 1000)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
# No window lives long enough to repay these processes, threads and caches.
THRIFTY = [
    "--disable-gpu",
    "--in-process-gpu",
    "--disable-software-rasterizer",
    "--v8-cache-options=none",
    "--enable-features=NetworkServiceInProcess2",
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIReloadButton,InitialWebUI,"
    "SpareRendererForSitePerProcess,PreloadTopChromeWebUI,Translate,OptimizationHints,MediaRouter,"
    "HttpsUpgrades,PaintHolding,BackgroundResourceFetch,ScriptStreaming,RenderDocument,"
    "LCPCriticalPathPredictor,PartitionAllocBackupRefPtr,PartitionAllocSchedulerLoopQuarantine",
]
# No page lives long enough to repay the seconds that V8 would spend on optimising Pyodide, or on
# counting its calls to learn what to inline.
UNOPTIMISED = "--js-flags=--liftoff-only --no-wasm-inlining --single-threaded --no-maglev --no-opt"
NETWORK = [f"--host-resolver-rules=MAP {HALL} 127.0.0.1", "--no-proxy-server"]
FLAGS = [*QUIET, *THRIFTY, UNOPTIMISED, *NETWORK]


@pytest.fixture(scope="session")
async def browser():
    async with async_playwright() as playwright:
        # The shell opens a window with less than half the CPU.
        program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        browser = await playwright.chromium.launch(executable_path=program, args=FLAGS)
        yield browser
        await browser.close()


@pytest.fixture(scope="session")
def computers(browser):
    return Computers(browser)


@pytest.fixture(scope="session")
def usual_port():
    """One port for all of this process's tests, since a browser keeps scripts by their origin.

    It is below those that the system hands out, so nothing takes it between two tests.
    """
    port = 20_000 + os.getpid() % 10_000
    while is_listening(port):
        port += 1
    return port


@pytest.fixture
async def visit(computers):
    """Return a function that opens a page of a server's, and joins as `name` if one is given.

    A page that is opened `beside` another is a second tab of the same browser. `script` runs before
    the page's own. Any script error or breach of the content security policy fails the test. That
    policy allows no other host. With an `origin`, any request that is not under it fails too.
    """
    strays = []

    def check_request(request, origin):
        if origin not in request.url:
            strays.append(request.url)

    async def visit(server, path, name=None, beside=None, origin=None, script="", **options):
        tab = await (computers.new_tab(beside.context) if beside else computers.lend(**options))
        page = tab.page
        if origin:
            page.on("request", lambda request: check_request(request, origin))
        await tab.open((origin or f"http://127.0.0.1:{server.port}") + path, script)
        if name:
            await page.fill("#name", name)
            await page.keyboard.press("Enter")
            await expect(page.locator("#join")).to_be_hidden()
        return page

    yield visit
    assert await computers.take_back() == []
    assert strays == []


@pytest.fixture
async def wifi():
    """Return a function that puts a relay before a server.

    While the relay is `down`, bytes vanish and nothing is closed. A connection that has lost any
    bytes stays dead.
    """
    async with AsyncExitStack() as stack:

        async def relay(server, ssl=None):
            link = SimpleNamespace(down=False)

            async def pipe(reader, writer):
                lost = False
                while data := await reader.read(65536):
                    if link.down:
                        lost = True
                    if not lost:
                        writer.write(data)

            async def forward(reader, writer):
                upstream_reader, upstream = await server.tcp()
                server.clients.append(writer)
                pipes = pipe(reader, upstream), pipe(upstream_reader, writer)
                await asyncio.gather(*pipes, return_exceptions=True)

            listening = await asyncio.start_server(forward, "127.0.0.1", 0, ssl=ssl)
            stack.callback(listening.close)
            link.port = listening.sockets[0].getsockname()[1]
            return link

        yield relay
