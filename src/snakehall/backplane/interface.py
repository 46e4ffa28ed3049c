"""A backplane stands between gateways and the runtime, which runs the rooms."""

from typing import Protocol

from ..rooms.commands import Command
from ..runtime.messages import News, Reply, Request
from .surveys import GatewayReport, Survey


class Backplane(Protocol):
    """As a gateway sees it."""

    name: str  # of this gateway, and never used again

    async def start(self, gateway: "Subscriber") -> None:
        """Returns once the gateway has the directory. Each room's bulletins follow in order."""

    async def stop(self) -> None: ...

    def send(self, command: Command) -> None:
        """Never waits. Commands for one room arrive in order."""

    async def request(self, request: Request) -> Reply: ...

    async def survey(self, survey: Survey) -> list[GatewayReport]:
        """Asks every gateway, this one too."""


class Subscriber(Protocol):
    """A gateway, as a backplane sees it."""

    def receive(self, news: News) -> None:
        """Never raises."""

    def follows(self, room: str) -> bool:
        """If not, the room's bulletins need not be decoded."""

    def reintroduce(self, room: str | None = None) -> None:
        """The room, or every room, may have forgotten this gateway's connections."""

    def answer(self, survey: Survey) -> GatewayReport: ...
