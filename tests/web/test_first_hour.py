"""What someone who is writing a first client meets."""

import base64
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from snakehall.protocols.pasted import read_pasted
from snakehall.web.manual import sources
from snakehall.web.static_files import STATIC
from tests.in_process import listener
from tests.processes import run


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ("0x82 0xa4 0x3", "hex"),
        ("0X82, 0XA4, 0X03", "hex"),
        ("82-A4-03", "hex"),
        ("82 a4 3", "hex"),
        ("{0x82, 0xa4, 0x03}", "hex"),
        ("[82, a4, 3]", "hex"),
        ("<Buffer 82 a4 03>", "hex"),
        ("82 a4  # a map of 2\r\n03  # three", "hex"),
        ("[130, 164, 3]", "decimal"),
        ("[130 164 3]", "decimal"),
        ("[-126, -92, 3]", "decimal"),
        ("130,164,3", "decimal"),
        ("Uint8Array(3) [ 130, 164, 3 ]", "decimal"),
        (r"b'\x82\xa4\x03'", "Python bytes"),
        (r"bytearray(b'\x82\xa4\x03')", "Python bytes"),
        (r"\x82\xa4\x03", "Python bytes"),
        ("gqQD", "base64"),
    ],
)
def test_bytes_as_languages_print_them(text, form):
    assert read_pasted(text, "auto") == (b"\x82\xa4\x03", form)


@given(st.binary(min_size=12))
def test_any_bytes_come_back_from_pythons_ways_of_printing_them(data):
    for text in repr(data), str(list(data)), data.hex(), " ".join(map(hex, data)):
        assert read_pasted(text, "auto")[0] == data
    assert read_pasted(base64.urlsafe_b64encode(data).decode().rstrip("="), "base64")[0] == data


@pytest.mark.parametrize(
    "text",
    [
        "Click 4",
        "click4\n",
        "turn_up",
        "RESPAWN",
        "/A1",
        "ping",
        "d",
        "click:4\n",
        '{"type": "turn"}',
        '["turn", 1]',
        "{}",
        "",
    ],
)
def test_text_stays_text(text):
    assert read_pasted(text, "auto") == (text.encode(), "text")


async def test_the_manual_shows_this_servers_addresses(host):
    server = await host("".join(map(listener, ["temper", "slash", "packet", "tictactoe"])))
    pages = [
        (await server.http.get(f"/docs/{name}")).text
        for name in sources()
        if name not in ("hosting", "deploying", "scaling", "performance")
    ]
    assert [
        re.findall(r"192\.168\S*|(?:port |:)(?:9001|8080|7070|8888|7531)\b", page) for page in pages
    ] == [[]] * len(pages)
    for address in f"ws://127.0.0.1:{server.port}/ws/", f"nc 127.0.0.1 {server.ports['tictactoe']}":
        assert address in "".join(pages)


async def test_the_manual_shows_no_port_that_is_not_open(host):
    server = await host(listener("slash"))
    pages = {name: (await server.http.get(f"/docs/{name}")).text for name in sources()}
    assert re.findall(r"(?:port |:|\.1 )(?:8080|7070|8888|7531)\b", "".join(pages.values())) == []
    for protocol in "temper", "packet", "tictactoe":
        assert f"opened no port for &quot;{protocol}&quot;" in pages[f"protocols/{protocol}"]
    assert "opened no port" not in pages["protocols/slash"]
    assert f"port {server.ports['slash']}" in pages["protocols"]


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("/arena", "mean /play/arena"),
        ("/Code", "mean /code"),
        ("/ws/main", "a WebSocket to ws://"),
        ("/api/room", "mean /api/rooms"),
    ],
)
async def test_a_wrong_address_says_what_was_meant(host, path, words):
    response = await (await host()).http.get(path)
    assert response.status_code == 404 and words in response.text


async def test_mcp_refuses_other_sites_pages_and_a_handshake_is_told_our_version(host):
    server = await host()
    assert (
        await server.http.post("/mcp", headers={"Origin": "http://evil.example"})
    ).status_code == 403
    assert (
        await server.http.post("/mcp", headers={"Origin": str(server.http.base_url)})
    ).status_code != 403
    headers = {
        "Upgrade": "websocket",
        "Connection": "Upgrade",
        "Sec-WebSocket-Key": "A" * 22 + "==",
    }
    refused = await server.http.get("/ws/main", headers=headers | {"Sec-WebSocket-Version": "8"})
    assert refused.headers["sec-websocket-version"] == "13"


def test_the_version(tmp_path):
    assert re.fullmatch(r"snakehall \d+\.\d+\.\d+\n", run("--version", cwd=tmp_path).stdout)


def test_the_pages_use_nothing_that_safari_15_lacks():
    """The type checker covers the language itself."""
    lacking = r"roundRect|@media[^{]*[<>]|\ddvh|\dcq[wh]|:has\("
    lacking += r"|navigator\.clipboard|crypto\.(subtle|randomUUID)"
    for path in STATIC.rglob("*.*"):
        text = path.read_text()
        assert not re.search(lacking, text) and text.count(" user-select") == text.count(
            "-webkit-user-select"
        ), path
