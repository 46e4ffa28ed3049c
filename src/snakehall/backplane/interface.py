"""A backplane stands between gateways and the runtime, which runs the rooms."""

from typing import Protocol

from ..rooms.commands import Command
from ..runtime.messages import News, Reply, Request
from .surveys import GatewayReport, Survey


class Backplane(Protocol):
    """A backplane, as a gateway sees it."""

    name: str  # It names this gateway, and no later gateway ever has it.

    async def start(self, gateway: "Subscriber") -> None:
        """Connect, and return once the gateway has the directory.

        From then on the gateway receives each room's bulletins, in order.
        """

    async def stop(self) -> None: ...

    def send(self, command: Command) -> None:
        """Send a command without waiting. Commands for one room arrive in order."""

    async def request(self, request: Request) -> Reply: ...

    async def survey(self, survey: Survey) -> list[GatewayReport]:
        """Ask every gateway, including this one."""


class Subscriber(Protocol):
    """A gateway, as a backplane sees it."""

    def receive(self, news: News) -> None:
        """Take a bulletin or a new directory. This never raises."""

    def follows(self, room: str) -> bool:
        """Return whether the room has connections here. If not, its bulletins can be skipped."""

    def reintroduce(self, room: str | None = None) -> None:
        """Tell a room, or every room, of connections that it may have forgotten."""

    def answer(self, survey: Survey) -> GatewayReport: ...
