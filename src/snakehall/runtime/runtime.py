"""The rooms that this process runs."""

import asyncio
import logging

from ..clock import Clock
from ..mistakes import MistakeError
from ..quoting import quote
from ..rooms.commands import Command, Unfollow
from ..rooms.config import ConfiguredRooms, RoomConfig
from ..storage.store import StorageError, Store
from ..suggestions import suggest
from .messages import (
    MOVING,
    CheckHealth,
    CloseRoom,
    Directory,
    Done,
    Failure,
    Query,
    Reply,
    Request,
    RoomRequest,
)
from .queries import Queries
from .runner import Runner
from .saving import Publisher
from .settings import Settings

log = logging.getLogger(__name__)


class Runtime:
    _publisher: Publisher

    def __init__(self, rooms: ConfiguredRooms, max_rooms: int, clock: Clock, store: Store) -> None:
        self.runners: dict[str, Runner] = {}
        self.directory = Directory({})
        self.settings = Settings(rooms, max_rooms, store)
        self._clock = clock
        self._store = store
        self._queries = Queries(store)
        self._refreshing = asyncio.Lock()

    async def start(self, publisher: Publisher) -> None:
        self._publisher = publisher
        await self.refresh()

    def stop(self) -> None:
        """Publishes a last save of every room."""
        for name in list(self.runners):
            self.release(name, save=True)

    async def refresh(self) -> None:
        """Run every room that should be open and that the store lets us claim, and no other."""
        async with self._refreshing:
            directory = await self.settings.directory()
            gone = [
                n for n, runner in self.runners.items() if directory.rooms.get(n) != runner.config
            ]
            for name in gone:
                self.runners.pop(name).close()
            if directory != self.directory:
                self.directory = directory
                self._publisher.publish(directory)
            for name in gone:
                await self._publisher.announced(name)
            for name, config in directory.rooms.items():
                if name not in self.runners and (claim := await self._store.claim(name)):
                    self.runners[name] = await self._open(config, claim.checkpoint)
                    self.runners[name].start()
                if name in self.runners:
                    self.runners[name].remove_names(directory.removed)

    def is_idle(self, room: str) -> bool:
        return room not in self.runners or self.runners[room].idle

    def release(self, room: str, save: bool) -> None:
        """Stops running a room, which goes on elsewhere."""
        if runner := self.runners.pop(room, None):
            runner.stop(save)

    def handle(self, command: Command) -> None:
        """Never raises."""
        if runner := self.runners.get(command.room):
            runner.handle(command)

    def forget(self, gateway: str) -> None:
        """The gateway is gone, and every connection with it."""
        for name in list(self.runners):
            self.handle(Command(name, (gateway, 0), Unfollow()))

    async def answer(self, request: Request) -> Reply:
        """Never raises."""
        try:
            return await self._answer(request)
        except MistakeError as error:
            return Failure(409, str(error))
        except StorageError as error:
            return Failure(503, f"Storage failed: {error}.")
        except Exception:
            log.exception("a fault while answering a %s", type(request).__name__)
            return Failure(500, "The server has failed to answer. Its log says why.")

    async def _answer(self, request: Request) -> Reply:
        if isinstance(request, RoomRequest):
            if not (runner := self.runners.get(request.room)):
                return self._no_such_room(request.room)
            reply = runner.answer(request)
            # It may show a score, so it waits for the commit as a frame does.
            return reply if await self._publisher.announced(request.room) else MOVING
        if isinstance(request, CheckHealth):
            problems = self._publisher.problem, *(r.problem for r in self.runners.values())
            return Failure(503, "; ".join(filter(None, problems))) if any(problems) else Done()
        if isinstance(request, Query):
            return await self._queries.answer(request, self.directory, self._publisher.unsaved())
        if isinstance(request, CloseRoom) and request.name not in self.directory.rooms:
            return self._no_such_room(request.name)
        await self.settings.change(request)
        await self.refresh()
        return Done()

    async def _open(self, config: RoomConfig, checkpoint: bytes | None) -> Runner:
        try:
            return Runner(config, checkpoint, self._clock, self._publisher)
        except Exception as error:
            if checkpoint is None:
                raise
            try:
                place = await self._store.set_aside(config.name, checkpoint)
            except StorageError as failure:
                raise MistakeError(
                    f"The checkpoint of the room {config.name} cannot be read, nor kept aside: "
                    f"{failure}."
                ) from None
            runner = Runner(config, None, self._clock, self._publisher)
            runner.warning = (
                f"the room {config.name} has started afresh, since its checkpoint could not be "
                f"read ({error}). That is kept as {place}"
            )
            log.warning("%s", runner.warning)
            return runner

    def _no_such_room(self, name: str) -> Failure:
        rooms = self.directory.rooms
        if name in rooms:
            return MOVING
        return Failure(404, f"There is no room {quote(name)}. {suggest(name, rooms)}")
