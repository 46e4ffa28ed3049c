"""The rooms that this process runs, and what the host may do to the set of them."""

import asyncio
import logging

import msgspec

from ..backplane.interface import Publisher
from ..clock import Clock
from ..mistakes import MistakeError
from ..quoting import quote
from ..rooms.commands import Command, Unfollow
from ..rooms.config import RoomConfig
from ..rooms.opening import open_room
from ..server.config import Config
from ..storage.store import StorageError, Store
from ..suggestions import suggest
from .messages import (
    MOVING,
    Block,
    CheckHealth,
    CloseRoom,
    CreateRoom,
    Directory,
    Done,
    Failure,
    HallRequest,
    ListReplays,
    ReadReplay,
    ReadResults,
    ReadStandings,
    Reply,
    Request,
    RoomRequest,
    Standings,
    Stored,
)
from .runner import Runner

log = logging.getLogger(__name__)

# The kinds of setting, as the start of their keys.
_CREATED, _CLOSED, _BLOCKED = "room:", "closed:", "blocked:"


class Hall:
    _publisher: Publisher

    def __init__(self, config: Config, clock: Clock, store: Store) -> None:
        self.runners: dict[str, Runner] = {}
        self.directory = Directory({})
        self._config = config
        self._clock = clock
        self._store = store
        self._refreshing = asyncio.Lock()

    async def start(self, publisher: Publisher) -> None:
        self._publisher = publisher
        await self.refresh()

    def stop(self) -> None:
        for name in list(self.runners):
            self.release(name, save=True)

    async def refresh(self) -> None:
        """Run every room that should be open and that the store lets us claim, and no other."""
        async with self._refreshing:
            directory = await self.read_directory()
            for name, runner in list(self.runners.items()):
                if directory.rooms.get(name) != runner.room.config:
                    runner.room.wind_up()
                    self.release(name, save=True)
            if directory != self.directory:
                self.directory = directory
                self._publisher.publish(directory)
            for name, config in directory.rooms.items():
                if name not in self.runners and (claim := await self._store.claim(name)):
                    room = open_room(config, claim.checkpoint, self._clock.now())
                    self.runners[name] = Runner(room, self._clock, self._publisher)
                    self.runners[name].start()

    async def read_directory(self) -> Directory:
        """The config, as the host's stored changes leave it."""
        rooms, settings = dict(self._config.rooms), await self._store.settings()
        for name in self._config.rooms:
            if settings.get(_CLOSED + name) == self._config_mark(name):
                del rooms[name]
        for key, value in sorted(settings.items()):
            if key.startswith(_CREATED):
                rooms.setdefault(
                    key.removeprefix(_CREATED), msgspec.json.decode(value, type=RoomConfig)
                )
        blocked = (key.removeprefix(_BLOCKED) for key in settings if key.startswith(_BLOCKED))
        return Directory(rooms, frozenset(blocked))

    def is_idle(self, room: str) -> bool:
        runner = self.runners.get(room)
        return runner is None or not (runner.followers or runner.room.busy)

    def release(self, room: str, save: bool) -> None:
        if runner := self.runners.pop(room, None):
            runner.stop(save)

    def handle(self, command: Command) -> None:
        if runner := self.runners.get(command.room):
            runner.handle(command)

    def forget(self, gateway: str) -> None:
        for name in list(self.runners):
            self.handle(Command(name, (gateway, 0), Unfollow()))

    async def answer(self, request: Request) -> Reply:
        try:
            if not isinstance(request, RoomRequest):
                return await self._answer(request)
            if runner := self.runners.get(request.room):
                return runner.answer(request)
            return self._no_such_room(request.room)
        except MistakeError as error:
            return Failure(409, str(error))
        except StorageError as error:
            return Failure(503, f"Storage failed: {error}.")

    async def _answer(self, request: HallRequest) -> Reply:
        store, rooms = self._store, self.directory.rooms
        match request:
            case CheckHealth():
                problem = self._publisher.problem
                return Failure(503, problem) if problem else Done()
            case ReadStandings():
                return Standings({name: await store.all_time(name) for name in rooms})
            case ReadResults(games):
                return Stored([record for game in games for record in await store.records(game)])
            case ListReplays():
                return Stored([id.encode() for id in await store.replay_ids()])
            case ReadReplay(id):
                replay = await store.replay(id)
                return (
                    Stored([replay]) if replay else Failure(404, f"There is no replay {quote(id)}.")
                )
            case CreateRoom(config):
                await self._create(config)
            case CloseRoom(name) if name not in rooms:
                return self._no_such_room(name)
            case CloseRoom(name):
                await store.change_setting(_CREATED + name, None)
                if name in self._config.rooms:
                    await store.change_setting(_CLOSED + name, self._config_mark(name))
            case Block(address, blocked):
                await store.change_setting(_BLOCKED + address, "" if blocked else None)
        await self.refresh()
        return Done()

    async def _create(self, config: RoomConfig) -> None:
        name, limit = config.name, self._config.server.max_rooms
        if name in self.directory.rooms:
            raise MistakeError(f'There is a room "{name}" already.')
        if len(self.directory.rooms) >= limit:
            raise MistakeError(f"There are {limit} rooms, the limit (max_rooms). Close one first.")
        await self._store.change_setting(_CREATED + name, msgspec.json.encode(config).decode())

    def _config_mark(self, name: str) -> str:
        """A configured room stays closed until its config changes, or the host makes it anew."""
        return msgspec.json.encode(self._config.rooms[name]).decode()

    def _no_such_room(self, name: str) -> Failure:
        if name in self.directory.rooms:
            return MOVING
        return Failure(
            404, f"There is no room {quote(name)}. {suggest(name, self.directory.rooms)}"
        )
