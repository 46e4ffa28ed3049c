"""The rooms that this process runs."""

from collections.abc import Callable

from ..backplane.messages import Directory, Failure, News, Reply, Request
from ..clock import Clock
from ..hints import quote, suggest
from ..rooms.commands import Command, Unfollow
from ..rooms.opening import open_room
from .config import Config
from .runner import Runner


class Hall:
    def __init__(self, config: Config, clock: Clock) -> None:
        self._config = config
        self._clock = clock
        self.runners: dict[str, Runner] = {}

    async def start(self, announce: Callable[[News], None]) -> None:
        for name, config in self._config.rooms.items():
            room = open_room(config, None, self._clock.now())
            self.runners[name] = Runner(room, self._clock, announce)
        announce(Directory(self._config.rooms))

    async def stop(self) -> None:
        for runner in self.runners.values():
            runner.stop()

    def handle(self, command: Command) -> None:
        if runner := self.runners.get(command.room):
            runner.handle(command)

    def forget(self, gateway: str) -> None:
        for name in list(self.runners):
            self.handle(Command(name, (gateway, 0), Unfollow()))

    async def answer(self, request: Request) -> Reply:
        if runner := self.runners.get(request.room):
            return runner.answer(request)
        advice = suggest(request.room, self.runners)
        return Failure(404, f"There is no room {quote(request.room)}. {advice}")
