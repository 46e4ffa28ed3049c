"""A backplane stands between gateways and the hall that runs the rooms."""

from collections.abc import Callable
from typing import Protocol

from ..rooms.commands import Command
from .messages import News, Reply, Request


class Subscriber(Protocol):
    """A gateway, as a backplane sees it."""

    def receive(self, news: News) -> None:
        """Never raises."""


class RoomHost(Protocol):
    """A hall, as a backplane sees it."""

    async def start(self, announce: Callable[[News], None]) -> None: ...

    async def stop(self) -> None: ...

    def handle(self, command: Command) -> None:
        """Never raises."""

    def forget(self, gateway: str) -> None:
        """The gateway is gone, and every connection with it."""

    async def answer(self, request: Request) -> Reply: ...


class Backplane(Protocol):
    name: str  # of this gateway, and never used again

    async def start(self, gateway: Subscriber) -> None:
        """Returns once the gateway has the directory. Each room's bulletins follow in order."""

    async def stop(self) -> None: ...

    def send(self, command: Command) -> None:
        """Never waits. Commands for one room arrive in order."""

    async def request(self, request: Request) -> Reply: ...
