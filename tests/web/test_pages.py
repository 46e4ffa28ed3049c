import re

import pytest
from starlette.requests import Request

from snakehall.web.site import Site
from tests.web import browser_protocol


async def test_an_unknown_room_is_a_404_that_lists_the_real_ones(host):
    server = await host("[rooms.finals]")
    response = await server.http.get("/play/<b>fnals")
    assert response.status_code == 404
    assert 'href="/play/finals"' in response.text
    assert "<b>" not in response.text
    assert "default-src 'self'" in response.headers["content-security-policy"]


async def test_every_link_from_the_lobby_and_the_manual_leads_somewhere(host):
    server = await host()
    todo = {"/", "/watch/main"}
    seen = set()
    while todo:
        path = todo.pop()
        assert path.startswith("/"), "the manual must work with no internet"
        seen.add(path)
        response = await server.http.get(path)
        assert response.status_code == 200, path
        if "html" in response.headers["content-type"]:
            links = re.findall(r'(?:href|src)="([^"#]+)', response.text)
            todo |= set(links) - seen
    assert {"/docs/protocols/slash.md", "/qr/main.svg"} <= seen


@pytest.mark.parametrize(
    ("headers", "url"),
    [
        ({"host": "localhost:9001"}, "http://192.168.1.5:9001"),
        ({"host": "[::1]:9001"}, "http://192.168.1.5:9001"),
        ({"host": "laptop.local:9001"}, "http://laptop.local:9001"),
        ({"host": "snake.example", "x-forwarded-proto": "https"}, "https://snake.example"),
        ({"host": 'x";system("id")'}, "http://192.168.1.5:9001"),
    ],
)
def test_the_address_shown(headers, url):
    raw_headers = [(name.encode(), value.encode()) for name, value in headers.items()]
    request = Request({"type": "http", "headers": raw_headers})
    assert Site("192.168.1.5", 9001, ()).url_for(request) == url


def test_the_browsers_types_and_words_are_the_servers():
    assert browser_protocol.FILE.read_text() == browser_protocol.source(), "make browser-protocol"
