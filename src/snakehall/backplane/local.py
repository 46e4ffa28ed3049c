"""One process holds the gateway and every room, so nothing is copied or encoded."""

from collections import deque

from ..rooms.commands import Command
from .interface import RoomHost, Subscriber
from .messages import News, Reply, Request


class LocalBackplane:
    name = "local"
    _gateway: Subscriber

    def __init__(self, hall: RoomHost) -> None:
        self._hall = hall
        self._in_transit: deque[Command | News] = deque()

    async def start(self, gateway: Subscriber) -> None:
        self._gateway = gateway
        await self._hall.start(self.send)

    async def stop(self) -> None:
        await self._hall.stop()

    def send(self, message: Command | News) -> None:
        """What a delivery sets off waits its turn, as it would on a wire."""
        self._in_transit.append(message)
        if len(self._in_transit) > 1:
            return
        while self._in_transit:
            message = self._in_transit[0]
            if isinstance(message, Command):
                self._hall.handle(message)
            else:
                self._gateway.receive(message)
            self._in_transit.popleft()

    async def request(self, request: Request) -> Reply:
        return await self._hall.answer(request)
