"""A backplane stands between gateways and the hall that runs the rooms."""

from typing import Protocol

from ..rooms.commands import Command
from ..runtime.messages import Directory, News, Reply, Request
from ..storage.store import Save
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


class Publisher(Protocol):
    """As a hall sees it."""

    problem: str | None  # why scores are not being saved

    def publish(self, news: News, save: Save | None = None) -> None:
        """Never waits. An urgent save is stored before this news, or any later from its room."""


class Subscriber(Protocol):
    """A gateway, as a backplane sees it."""

    def receive(self, news: News) -> None:
        """Never raises."""

    def follows(self, room: str) -> bool:
        """If not, the room's bulletins need not be decoded."""

    def reintroduce(self, room: str | None = None) -> None:
        """The room, or every room, may have forgotten this gateway's connections."""

    def answer(self, survey: Survey) -> GatewayReport: ...


class RoomHost(Protocol):
    """A hall, as a backplane sees it."""

    directory: Directory

    async def start(self, publisher: Publisher) -> None: ...

    async def refresh(self) -> None:
        """Reads the directory again, and claims any room that it can."""

    def is_idle(self, room: str) -> bool: ...

    def release(self, room: str, save: bool) -> None:
        """Stops running a room, which goes on elsewhere."""

    def stop(self) -> None:
        """Publishes a last save of every room."""

    def handle(self, command: Command) -> None:
        """Never raises."""

    def forget(self, gateway: str) -> None:
        """The gateway is gone, and every connection with it."""

    async def answer(self, request: Request) -> Reply: ...
