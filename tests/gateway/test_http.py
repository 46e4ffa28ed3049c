"""The contract with uvicorn, whose hand-over of an upgrade is undocumented."""

import asyncio
import inspect
import socket

import httpx
import pytest
from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.server import Server

from snakehall import clock
from snakehall.gateway.websocket import WebSocketConnection
from snakehall.gateway.writer import BorrowedSocket
from snakehall.server.ports import _listen
from tests.in_process import start_server, until


def test_our_connection_offers_all_that_uvicorn_calls():
    source = inspect.getsource(Server.shutdown)
    called = {word.split("(")[0] for word in source.split("connection.")[1:]}
    assert called == {"retire", "shutdown"}
    assert all(hasattr(WebSocketConnection, name) for name in called)
    assert "server_state=self.server_state" in inspect.getsource(
        H11Protocol.handle_websocket_upgrade
    )


async def test_an_upgrade_is_handed_over_and_stopping_waits_for_it(tmp_path):
    async with start_server("", tmp_path) as server:
        client = await server.player("ana")
        server.clients.clear()
        closed = asyncio.create_task(client.close_code())
    assert await closed == 1001


async def test_health_answers_on_both_ports(host):
    server = await host()
    async with httpx.AsyncClient(trust_env=False) as http:
        for port in server.port, server.health_port:
            assert (await http.get(f"http://127.0.0.1:{port}/health")).text == "ok"


async def test_a_half_sent_second_request_has_a_deadline_too(host):
    server = await host()
    reader, writer = await server.tcp()
    writer.write(b"GET /health HTTP/1.1\r\nHost: test\r\n\r\nGET /hea")
    await reader.readuntil(b"\r\n\r\nok")
    server.clock.advance(10)
    await until(lambda: not len(server.gateway.pending))


@pytest.mark.parametrize("run", [asyncio.run, clock.run], ids=["asyncio", "uvloop"])
def test_a_borrowed_socket_is_ours_until_the_connection_is_lost(run):
    """And a transport says at once when it holds anything, which the fast path relies on too."""
    seen = []

    class Watcher(asyncio.Protocol):
        def connection_made(self, transport):
            self.borrowed = BorrowedSocket(fileno=transport.get_extra_info("socket").fileno())

        def pause_writing(self):
            seen.append("paused")

        def connection_lost(self, exc):
            seen.append(self.borrowed.getsockname() == "")

    async def main():
        ours, theirs = socket.socketpair()
        transport, _ = await asyncio.get_running_loop().create_connection(Watcher, sock=ours)
        transport.set_write_buffer_limits(high=0)
        transport.write(b"x")
        assert (theirs.recv(9, socket.MSG_DONTWAIT), seen) == (b"x", [])
        transport.write(bytes(1 << 24))
        assert seen == ["paused"]
        theirs.close()
        await until(lambda: len(seen) == 2)

    run(main())
    assert seen == ["paused", True]


def test_a_reply_is_not_held_back_for_an_acknowledgement():
    with _listen("127.0.0.1", 0) as listener, socket.create_connection(listener.getsockname()):
        accepted, _ = listener.accept()
        with accepted:
            assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
