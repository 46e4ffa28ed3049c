"""asyncio's loop for Windows closes a listener on any error in accept (CPython issue 93821).

One client that resets its connection at the wrong moment would close the port for good.
"""

import asyncio
import socket
import sys
from collections.abc import Callable
from typing import Any

_AFTER_A_FAILURE_S = 0.005  # it may be a lack of sockets, which must not become a busy loop


class Acceptor:
    """An acceptor stands in for `asyncio.Server`, and goes on accepting after an error."""

    def __init__(
        self, make_protocol: Callable[[], asyncio.BaseProtocol], listener: socket.socket
    ) -> None:
        listener.setblocking(False)
        self._make_protocol = make_protocol
        self._listener = listener
        self._connecting: set[asyncio.Task[None]] = set()
        self._accepting = asyncio.create_task(self._accept())

    def close(self) -> None:
        self._accepting.cancel()
        self._listener.close()

    async def wait_closed(self) -> None:
        await asyncio.wait([self._accepting])

    async def _accept(self) -> None:
        loop = asyncio.get_running_loop()
        while True:
            try:
                connection, _ = await loop.sock_accept(self._listener)
            except OSError:
                await asyncio.sleep(_AFTER_A_FAILURE_S)
            else:
                task = asyncio.create_task(self._connect(connection))
                self._connecting.add(task)
                task.add_done_callback(self._connecting.discard)

    async def _connect(self, connection: socket.socket) -> None:
        loop = asyncio.get_running_loop()
        try:
            await loop.connect_accepted_socket(self._make_protocol, connection)
        except OSError:
            connection.close()


if sys.platform == "win32":

    class WindowsLoop(asyncio.ProactorEventLoop):
        async def create_server(
            self, protocol_factory: Any, *, sock: socket.socket, **_: Any
        ) -> Any:
            return Acceptor(protocol_factory, sock)

        def default_exception_handler(self, context: dict[str, Any]) -> None:
            """Say nothing of a client that has gone, for which asyncio would print a traceback."""
            if not isinstance(context.get("exception"), OSError):
                super().default_exception_handler(context)
