"""uvicorn's server, as our commands run it."""

import asyncio
import socket
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn

from ..tasks import keep_running

GRACEFUL_SHUTDOWN_S = 3


class WebServer(uvicorn.Server):
    """This uvicorn server says when it is listening, and leaves signals to us."""

    def __init__(self, config: uvicorn.Config) -> None:
        super().__init__(config)
        self.listening = asyncio.Event()

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self.listening.set()

    async def main_loop(self) -> None:
        await keep_running("the web server", super().main_loop)
