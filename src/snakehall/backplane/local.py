"""One process holds the gateway and every room, so nothing is copied or encoded."""

import os
from collections import deque

from ..rooms.commands import Command
from ..runtime.commits import CommitQueue
from ..runtime.messages import News, Reply, Request
from ..runtime.runtime import Runtime
from ..storage.sqlite import SqliteStore
from .interface import Subscriber
from .surveys import GatewayReport, Survey


class LocalBackplane:
    _gateway: Subscriber

    def __init__(self, runtime: Runtime, store: SqliteStore) -> None:
        # A connection's id holds this, and must not mean someone else after a restart.
        self.name = f"local-{os.urandom(4).hex()}"
        self._runtime = runtime
        self.commits = CommitQueue(store, self.send)
        self._in_transit: deque[Command | News] = deque()

    async def start(self, gateway: Subscriber) -> None:
        self._gateway = gateway
        await self._runtime.start(self.commits)
        await self.commits.flush()

    async def stop(self) -> None:
        self._runtime.stop()
        await self.commits.close()

    def send(self, message: Command | News) -> None:
        """Deliver a command to the runtime, or news to the gateway.

        A delivery may cause more messages. They wait their turn, as they would on a wire.
        """
        self._in_transit.append(message)
        if len(self._in_transit) > 1:
            return  # An outer call is still delivering, and will come to this one.
        while self._in_transit:
            message = self._in_transit[0]
            if isinstance(message, Command):
                self._runtime.handle(message)
            else:
                self._gateway.receive(message)
            self._in_transit.popleft()

    async def request(self, request: Request) -> Reply:
        return await self._runtime.answer(request)

    async def survey(self, survey: Survey) -> list[GatewayReport]:
        return [self._gateway.answer(survey)]
