"""No stranger's requests hold the loop, or the memory."""

import asyncio
import http.client
import json
from collections import Counter
from contextlib import closing
from itertools import chain

import pytest

from snakehall.web import lanes, qr_codes
from snakehall.web.lanes import Lane
from snakehall.web.static_files import static_folder
from tests.in_process import PATIENCE_S, TOKEN, until


async def ask_at_once(server, count, path, **headers):
    """Their sockets, unread."""
    head = "".join(f"{key}: {value}\r\n" for key, value in {"Host": "h", **headers}.items())
    sockets = [await server.tcp(receive_buffer=4096) for _ in range(count)]
    for _, writer in sockets:
        writer.write(f"GET {path} HTTP/1.1\r\n{head}\r\n".encode())
    return [reader for reader, _ in sockets]


async def statuses(readers):
    return Counter([int((await reader.readline()).split()[1]) for reader in readers])


async def test_costly_requests_leave_the_loop_free_between_them(host, monkeypatch):
    server, passes, made_in = await host(), 0, []
    make = qr_codes.segno.make_qr
    monkeypatch.setattr(
        qr_codes.segno, "make_qr", lambda *_, **__: made_in.append(passes) or make(1)
    )

    def count():
        nonlocal passes, counting
        passes, counting = passes + 1, asyncio.get_running_loop().call_soon(count)

    counting = asyncio.get_running_loop().call_soon(count)
    answers = await statuses(await ask_at_once(server, 100, "/qr/main.svg"))
    counting.cancel()
    assert answers == {200: 100} and len(set(made_in)) == 100


async def test_unread_replays_take_places_and_no_more(host, tmp_path):
    server = await host('[server]\ntrusted_proxies = ["127.0.0.1"]')
    (tmp_path / "replays").mkdir()
    (tmp_path / "replays/big.jsonl.gz").write_bytes(bytes(30_000_000))
    path = "/api/replays/big.jsonl.gz"

    def ask(count, address):
        return ask_at_once(server, count, path, **{"X-Forwarded-For": address})

    assert await statuses(await ask(130, "10.0.0.1")) == {200: 128, 429: 2}
    assert await statuses(await ask(128, "10.0.0.2")) == {200: 128}
    async with asyncio.timeout(PATIENCE_S):
        # The lane is full only until the replays have filled their sockets.
        while await statuses(await ask(1, "10.0.0.3")) != {200: 1}:
            await asyncio.sleep(0.1)
    unsent = [each.get_write_buffer_size() for each in server.gateway.pending._deadlines]
    assert max(unsent) < 200_000
    assert (await server.http.get("/api/rooms")).status_code == 200
    assert await server.admin("GET", "/replays") == ["big"]


async def start_post(server, address, length, sent):
    """Send only the first bytes of a costly request's body, and return its socket."""
    reader, writer = await server.tcp()
    head = f"Host: h\r\nX-Forwarded-For: {address}\r\nContent-Length: {length}\r\n"
    writer.write(f"POST /api/inspect HTTP/1.1\r\n{head}\r\n".encode() + bytes(sent))
    return reader, writer


@pytest.mark.parametrize("path", ["/qr/main.svg", "/api/replays.json"])
async def test_unfinished_posts_keep_nobody_else_out(host, path):
    server = await host('[server]\ntrusted_proxies = ["127.0.0.1"]')
    for address in "10.0.0.1", "10.0.0.2":
        sockets = [await start_post(server, address, length=9, sent=1) for _ in range(129)]
        last_reader, _ = sockets[-1]
        assert await statuses([last_reader]) == {429: 1}
    assert (await server.http.get(path)).status_code == 200


async def test_only_a_few_long_bodies_are_kept_at_once(host, monkeypatch):
    monkeypatch.setattr(lanes, "_MAX_LONG_BODIES", 1)
    server = await host()
    sockets = [await start_post(server, "10.0.0.1", 70_001, sent=70_000) for _ in range(2)]
    answers = [asyncio.create_task(statuses([reader])) for reader, _ in sockets]
    await until(lambda: any(answer.done() for answer in answers))
    assert (await server.http.post("/api/inspect", content=b"short")).status_code == 400

    for (_, writer), answer in zip(sockets, answers, strict=True):
        if not answer.done():
            writer.write(b"0")
    assert sum(await asyncio.gather(*answers), Counter()) == {400: 1, 503: 1}
    assert (await server.http.post("/api/inspect", content=bytes(70_000))).status_code == 400


@pytest.mark.parametrize("token", ["", TOKEN])
async def test_a_client_that_sends_before_it_reads_is_told_that_its_body_is_too_big(host, token):
    server = await host()
    headers = {"Authorization": f"Bearer {token}", "Connection": "close"}

    def post():
        with closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection:
            connection.request("POST", "/api/rooms/contest/brains/save", bytes(8_000_000), headers)
            response = connection.getresponse()
            return response.status, json.load(response)

    status, answer = await asyncio.to_thread(post)
    assert status == 413
    assert "over the limit" in answer["error"]


async def test_a_body_that_is_too_big_is_refused_before_it_has_all_come(host):
    reader, _ = await start_post(await host(), "10.0.0.1", length=10**9, sent=600_000)
    assert await statuses([reader]) == {413: 1}


async def test_a_lane_is_full_while_too_many_want_a_turn():
    lane = Lane(working=1, per_address=9, in_all=1)
    async with lane.turns.turn("a"):
        assert lane.refusal("b").status == 503
    assert lane.refusal("b") is None


async def test_a_class_behind_one_address_opens_the_lobby_together(host):
    server = await host()
    paths = (
        "/",
        f"{static_folder()}/common/lobby.js",
        f"{static_folder()}/common/site.css",
        "/api/rooms",
        "/api/standings",
        "/api/replays.json",
    )
    asked = await asyncio.gather(*(ask_at_once(server, 60, path) for path in paths))
    assert await statuses(chain(*asked)) == {200: 360}


async def test_addresses_take_turns_and_one_who_gives_up_frees_theirs():
    lane, served = Lane(1, 9, 9), []

    async def visit(address):
        async with lane.turns.turn(address):
            served.append(address)

    visits = [asyncio.create_task(visit(address)) for address in "aaaacbb"]
    await asyncio.sleep(0)
    visits.pop(4).cancel()
    await asyncio.gather(*visits)
    assert "".join(served) == "aababa"


async def test_requests_that_are_sent_ahead_are_all_answered(host):
    reader, writer = await (await host()).tcp()
    writer.write(b"GET /health HTTP/1.1\r\nHost: test\r\n\r\n" * 200)
    for _ in range(200):
        assert (await reader.readuntil(b"\r\n\r\nok")).startswith(b"HTTP/1.1 200")
