"""The hall under a path of nginx's, which may strip that path or pass it on."""

import io
import sys
import zipfile
from contextlib import ExitStack

import httpx
import pytest
from playwright.async_api import expect

from snakehall.web.static_files import static_folder
from tests.in_process import TOKEN, connect
from tests.processes import free_port, is_listening, run_forked, running, running_forked, wait_for

pytestmark = pytest.mark.needs("nginx")
NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
http {
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    server {
        listen 127.0.0.1:%d;
        location / { return 418; }
        location /snake/ {
            proxy_pass %s;
            proxy_http_version 1.1;
            proxy_set_header Upgrade $http_upgrade;
            proxy_set_header Connection $http_connection;
        }
    }
}
"""


def has_stored_some_ticks(server):
    """The replay of a round that is still being played has only what was stored so far."""
    ids = server.http.get("/api/replays").json()
    return ids and server.http.get(f"/api/replays/{ids[0]}.jsonl").text.count("\n") > 5


@pytest.fixture
def behind_nginx(serve, tmp_path):
    """Return a function that starts a server and its proxy, and gives the server and the hall."""
    with ExitStack() as stack:

        def start(strips):
            port = free_port()
            hall = f"http://127.0.0.1:{port}/snake"
            public = f'public_url = "{hall}/"'
            server = serve("[game]\ntick_ms = 100", server=public, port=free_port())
            upstream = f"{server.url}/" if strips else server.url
            (tmp_path / "nginx.conf").write_text(NGINX % (port, upstream))
            command = "nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"
            stack.enter_context(running(*command))
            wait_for(lambda: is_listening(port))
            return server, hall

        yield start


@pytest.mark.needs("chromium")
async def test_the_pages_ask_for_nothing_outside_the_path(behind_nginx, visit):
    """A browser cannot tell whether the path is stripped, so the next test tries both ways."""
    server, hall = behind_nginx(strips=False)
    page = await visit(server, "/", origin=hall)
    await page.get_by_label("Play main").click()
    await page.fill("#name", "ana")
    await page.keyboard.press("Enter")
    await expect(page.locator("#standings")).to_contain_text("ana")

    await page.goto(f"{hall}/admin#token={TOKEN}")
    await page.get_by_role("article", name="main").get_by_text("Start round").click()
    await page.goto(f"{hall}/watch/main")
    address = hall.removeprefix("http://")
    await expect(page.locator("#address")).to_have_text(f"{address}/play/main")
    await expect(page.locator("#qr")).not_to_have_js_property("naturalWidth", 0)
    await page.goto(f"{hall}/docs")
    await page.get_by_role("link", name="Protocols").click()
    wait_for(lambda: has_stored_some_ticks(server))
    await page.click(".brand")
    await page.click("#replays a")
    await expect(page.locator("#scrubber")).not_to_have_attribute("max", "0")


@pytest.mark.parametrize("strips", [True, False], ids=["stripped", "passed-on"])
async def test_pages_sockets_starters_and_clients(behind_nginx, tmp_path, strips):
    server, hall = behind_nginx(strips)
    with httpx.Client(trust_env=False, verify=False) as http:
        script = f"{static_folder()}/snake/play.js"
        pages = "/", "/play/main", "/watch/main", "/admin", "/docs"
        for path in *pages, script, "/qr/main.svg", "/api/replays":
            through_nginx = http.get(hall + path).raise_for_status()
            assert through_nginx.content == server.http.get(f"/snake{path}").content, path
        assert "immutable" in http.get(hall + script).headers["cache-control"]
        starter = http.get(f"{hall}/starters/python.zip").content

    zipfile.ZipFile(io.BytesIO(starter)).extractall(tmp_path)
    watcher = await connect(f"{hall.replace('http', 'ws')}/")
    with (
        running(sys.executable, tmp_path / "snakehall-python/bot.py"),
        running_forked("bot", "greedy", hall, "--name", "ours"),
    ):
        await watcher.expect(
            "state",
            where=lambda state: len(state["snakes"]) == 2,
            past=["leaderboard", "crown"],
        )
    assert run_forked("admin", hall, cwd=tmp_path).stdout.startswith(f"{hall}/admin#")
