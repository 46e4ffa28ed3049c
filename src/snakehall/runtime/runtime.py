"""The rooms that this process runs."""

import asyncio
import logging

from ..clock import Clock
from ..mistakes import MistakeError
from ..quoting import quote
from ..rooms.commands import Command, Unfollow
from ..rooms.config import ConfiguredRooms, RoomConfig
from ..storage.store import Claim, StorageError, Store
from ..suggestions import suggest
from .lockers import answer_from_store
from .messages import (
    MOVING,
    CheckHealth,
    CloseRoom,
    Directory,
    Done,
    Failure,
    LockerRequest,
    Query,
    Reply,
    Request,
    RoomRequest,
    SaveCode,
)
from .queries import Queries
from .runner import Runner
from .saving import Publisher
from .settings import Settings

log = logging.getLogger(__name__)


class Runtime:
    """Has a runner for each room that this process runs, and answers requests about them."""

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
        """Stop every room, and publish a last save of each."""
        for name in list(self.runners):
            self.release(name, save=True)

    async def refresh(self) -> None:
        """Run every room that should be open and that the store lets us claim, and no other."""
        async with self._refreshing:
            directory = await self.settings.directory()
            closed = self._close_rooms_not_in(directory)
            if directory != self.directory:
                self.directory = directory
                self._publisher.publish(directory)
            # A room's last save must be stored before a new room of its name is opened.
            for name in closed:
                await self._publisher.announced(name)
            for name, config in directory.rooms.items():
                if name not in self.runners:
                    await self._claim_and_start(config)
                if name in self.runners:
                    self.runners[name].remove_names(directory.removed)

    def is_idle(self, room: str) -> bool:
        return room not in self.runners or self.runners[room].idle

    def release(self, room: str, save: bool) -> None:
        """Stop running a room, which will go on elsewhere."""
        if runner := self.runners.pop(room, None):
            runner.stop(save)

    def handle(self, command: Command) -> None:
        """Give a command to its room, if that runs here. This never raises."""
        if runner := self.runners.get(command.room):
            runner.handle(command)

    def forget(self, gateway: str) -> None:
        """Tell every room that a gateway has gone, with all of its connections."""
        for name in list(self.runners):
            self.handle(Command(name, (gateway, 0), Unfollow()))

    async def answer(self, request: Request) -> Reply:
        """Reply to a request. This never raises: whatever goes wrong becomes a Failure."""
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
            return await self._ask_room(request)
        if isinstance(request, CheckHealth):
            return self._health()
        if isinstance(request, Query):
            return await self._queries.answer(request, self.directory, self._publisher.unsaved())
        if isinstance(request, SaveCode) and self._publisher.problem:
            # The checkpoint that says whose locker this is may not have been committed.
            return Failure(503, f"Your code was not saved, since {self._publisher.problem}.")
        if isinstance(request, LockerRequest):
            return await answer_from_store(self._store, request)
        if isinstance(request, CloseRoom) and request.name not in self.directory.rooms:
            return self._no_such_room(request.name)
        await self.settings.change(request)
        await self.refresh()
        return Done()

    async def _ask_room(self, request: RoomRequest) -> Reply:
        runner = self.runners.get(request.room)
        if runner is None:
            return self._no_such_room(request.room)
        reply = runner.answer(request)
        # The reply may show a score, so it waits for the commit as a frame does.
        committed = await self._publisher.announced(request.room)
        return reply if committed else MOVING

    def _health(self) -> Done | Failure:
        reports = [self._publisher.problem]
        reports += [runner.problem for runner in self.runners.values()]
        problems = [report for report in reports if report]
        if problems:
            return Failure(503, "; ".join(problems))
        return Done()

    def _close_rooms_not_in(self, directory: Directory) -> list[str]:
        """Close each room that the directory lacks, or has made anew. Return their names."""
        closed = []
        for name, runner in list(self.runners.items()):
            if directory.rooms.get(name) != runner.config:
                del self.runners[name]
                runner.close()
                closed.append(name)
        return closed

    async def _claim_and_start(self, config: RoomConfig) -> None:
        claim = await self._store.claim(config.name)
        if claim is None:
            return
        try:
            runner = Runner(config, claim, self._clock, self._publisher)
        except Exception as error:
            if claim.checkpoint is None:
                raise
            runner = await self._open_afresh(config, claim, error)
        self.runners[config.name] = runner
        runner.start()

    async def _open_afresh(self, config: RoomConfig, claim: Claim, error: Exception) -> Runner:
        """Keep an unreadable checkpoint aside, and open the room without it."""
        assert claim.checkpoint is not None
        try:
            place = await self._store.set_aside(config.name, claim.checkpoint)
        except StorageError as failure:
            raise MistakeError(
                f"The checkpoint of the room {config.name} cannot be read, nor kept aside: "
                f"{failure}."
            ) from None
        runner = Runner(config, Claim(None, claim.crowns), self._clock, self._publisher)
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
