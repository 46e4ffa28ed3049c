"""The rooms that this process runs."""

import asyncio
import logging
from typing import Protocol

from ..clock import Clock
from ..members.finding import members_for
from ..members.member import Changes
from ..members.roll import Change
from ..mistakes import MistakeError
from ..rooms.checkpoints import Checkpoint
from ..rooms.commands import Command, Unfollow
from ..rooms.config import ConfiguredRooms, RoomConfig
from ..rooms.kinds import kind_of
from ..rooms.opening import read_checkpoint
from ..storage.store import Claim, StorageError, Store
from ..wording.quoting import quote
from ..wording.suggestions import suggest
from .admissions import Admissions
from .errands import Errands, Pool
from .lockers import answer_from_store
from .long_requests import LongRequests
from .member_requests import MemberRequests
from .members import Members
from .messages import (
    MOVING,
    CheckHealth,
    CloseRoom,
    Control,
    CourseRequest,
    CreateRoom,
    DeleteRoom,
    Directory,
    Done,
    Failure,
    GiveSecret,
    LockerRequest,
    LongRequest,
    MemberRequest,
    OpenLocker,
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


class Course(Protocol):
    """Whatever answers the requests about pupils' work. Unlike the runtime, it knows the game."""

    async def answer(self, request: CourseRequest) -> Reply: ...

    def go_on_with(self, runner: Runner) -> None:
        """Take up whatever was left unfinished when a room last ran."""


class Runtime:
    """Has a runner for each room that this process runs, and answers requests about them."""

    course: Course  # the server gives it one
    _publisher: Publisher

    def __init__(
        self, rooms: ConfiguredRooms, max_rooms: int, clock: Clock, store: Store, pool: Pool
    ) -> None:
        self.runners: dict[str, Runner] = {}
        self.directory = Directory({})
        self.settings = Settings(rooms, max_rooms, store)
        self.members = Members(store, self._tell_room)
        self._admissions: dict[str, Admissions] = {}  # one for each runner
        self._clock = clock
        self._store = store
        self._pool = pool
        self._long_requests = LongRequests(self.answer)
        self._queries = Queries(store, self.members.roll)
        self._member_requests = MemberRequests(self.members, store, clock.now)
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
            await self.members.catch_up()
            closed = self._close_rooms_not_in(directory)
            if directory != self.directory:
                self.directory = directory
                self._publisher.publish(directory)
            # A room's last save must be stored before a new room of its name is opened.
            for name, admissions in closed.items():
                await self._publisher.announced(name)
                await admissions.let_go()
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
            del self._admissions[room]
            runner.stop(save)

    def handle(self, command: Command) -> None:
        """Give a command to its room, if that runs here. This never raises."""
        if admissions := self._admissions.get(command.room):
            admissions.handle(command)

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
        if isinstance(request, CheckHealth):
            return self._health()
        if isinstance(request, RoomRequest):
            return await self._ask_room(request)
        if isinstance(request, CourseRequest):
            return await self.course.answer(request)
        if isinstance(request, LockerRequest):
            return await answer_from_store(self._store, self.members, request)
        if isinstance(request, MemberRequest):
            if isinstance(request, GiveSecret) and not self._exists(request.room):
                return self._no_such_room(request.room)
            return await self._member_requests.answer(request, self.directory.removed)
        await self.members.catch_up()
        if isinstance(request, Query):
            return await self._queries.answer(request, self.directory, self._publisher.unsaved())

        await self.refresh()  # another node may have only just made or closed the room
        if isinstance(request, CloseRoom) and request.name not in self.directory.rooms:
            return self._no_such_room(request.name)
        if isinstance(request, CreateRoom):
            self._check_spares_the_shelved(request.config)
        if isinstance(request, DeleteRoom):
            await self._delete_what_is_kept(request.name)
        await self.settings.change(request)
        await self.refresh()
        return Done()

    async def _ask_room(self, request: RoomRequest) -> Reply:
        if isinstance(request, LongRequest):
            return await self._long_requests.answer(request)
        if not isinstance(request, OpenLocker):
            await self.members.catch_up()  # so that the reply has every name as it is now
        runner = self.runners.get(request.room)
        if runner is None:
            return self._no_such_room(request.room)
        if isinstance(request, CourseRequest):
            return await self.course.answer(request)
        admissions = self._admissions[request.room]
        if isinstance(request, OpenLocker) and not runner.broken:
            runner.expire()
            await admissions.let_go()
            return await self._member_requests.open_locker(runner.room, request)

        reply = runner.answer(request)
        # The reply may show a score, so it waits for the commit as a frame does.
        if not await runner.saved():
            return MOVING
        if isinstance(request, Control) and runner.leavers:
            await admissions.let_go()
            await self._store.flush_members()
        return reply

    def _tell_room(self, change: Change) -> None:
        if runner := self.runners.get(change.room):
            runner.note_change(change.before, change.after)

    def _exists(self, room: str) -> bool:
        return room in self.directory.rooms or room in self.directory.shelved

    def _check_spares_the_shelved(self, config: RoomConfig) -> None:
        """Refuse a room that would take the place of a closed one of another kind, with members."""
        shelved = self.directory.shelved.get(config.name)
        if shelved is None or kind_of(shelved.rules) is kind_of(config.rules):
            return
        if len(self.members.roll.roster(config.name)):
            raise MistakeError(
                f"The closed {kind_of(shelved.rules).name} {config.name} still has its people. "
                "Reopen it, delete it, or choose another name."
            )

    async def _delete_what_is_kept(self, room: str) -> None:
        if room not in self.directory.shelved:
            raise MistakeError(
                f"There is no closed contest {quote(room)}. Only one of those can be deleted."
            )
        roll = self.members.roll

        def decide(changes: Changes) -> None:
            changes |= roll.without(room, [person.id for person in roll.roster(room)])

        await self.members.change(decide)
        await self._store.flush_members()
        await self._store.delete_lockers(room, list(await self._store.locker_labels(room)))
        await self._store.write_documents(
            room, dict.fromkeys(await self._store.document_keys(room))
        )
        await self._store.delete_checkpoint(room)

    def _health(self) -> Done | Failure:
        reports = [self._publisher.problem]
        reports += [runner.problem for runner in self.runners.values()]
        problems = [report for report in reports if report]
        if problems:
            return Failure(503, "; ".join(problems))
        return Done()

    def _close_rooms_not_in(self, directory: Directory) -> dict[str, Admissions]:
        """Close each room that the directory lacks, or has made anew. Return them by name."""
        closed = {}
        for name, runner in list(self.runners.items()):
            if directory.rooms.get(name) != runner.config:
                del self.runners[name]
                runner.close()
                closed[name] = self._admissions.pop(name)
        return closed

    async def _claim_and_start(self, config: RoomConfig) -> None:
        claim = await self._store.claim(config.name)
        if claim is None:
            return
        try:
            saved = read_checkpoint(config, claim.checkpoint)
            await self._enrol_old_owners(config.name, saved)
            runner = self._open(config, saved, claim)
        except StorageError:
            raise
        except Exception as error:
            if claim.checkpoint is None:
                raise
            runner = await self._open_afresh(config, claim, error)
        self.runners[config.name] = runner
        self._admissions[config.name] = Admissions(
            runner, self.members, self._store, self._clock.now
        )
        runner.start()
        self.course.go_on_with(runner)

    async def _enrol_old_owners(self, room: str, saved: Checkpoint | None) -> None:
        """Make members of those in an earlier release's checkpoint, and catch up in any case."""

        def decide(changes: Changes) -> None:
            changes |= members_for(room, saved.old_owners if saved else (), self.members.roll)

        await self.members.change(decide, as_owner_of=room)

    def _open(self, config: RoomConfig, saved: Checkpoint | None, claim: Claim) -> Runner:
        roster = self.members.roll.roster(config.name)
        errands = Errands(config.name, self._pool, self._store)
        crowns = dict(claim.crowns)
        return Runner(config, roster, saved, crowns, self._clock, self._publisher, errands)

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
        runner = self._open(config, None, claim)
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
