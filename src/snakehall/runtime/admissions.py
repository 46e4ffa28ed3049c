"""What stands between a room's connections and the room: settling who each of them is.

A named join or a rename needs the roll, and on Redis that takes a round trip. Whatever the same
connection sends meanwhile waits behind it, so the room still hears each connection in order, and
nobody else's move waits at all.
"""

import asyncio
import logging
from collections import deque
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from ..members.finding import Caller
from ..members.member import Changes
from ..rooms.commands import Command, ConnectionId, Join, Rename
from ..rooms.notices import Joined, RefusedError, RenameAnswer
from ..storage.store import StorageError, Store
from ..tasks import Tasks
from .lockers import relabel
from .members import Members
from .runner import Runner

log = logging.getLogger(__name__)

_RETRY_S = 0.5


class Admissions:
    """The way into one room, for as long as its runner runs."""

    def __init__(
        self, runner: Runner, members: Members, store: Store, now: Callable[[], float]
    ) -> None:
        self._runner = runner
        self._name = runner.config.name
        self._members = members
        self._store = store
        self._now = now
        self._waiting: dict[ConnectionId, deque[Command]] = {}
        self._tasks = Tasks()
        self._is_letting_go = False
        runner.on_leavers = self._let_go_soon

    def handle(self, command: Command) -> None:
        if self._waiting and command.sender in self._waiting:
            self._waiting[command.sender].append(command)
        elif _needs_the_roll(command):
            self._waiting[command.sender] = deque([command])
            self._tasks.start("settling a join", self._work_off(command.sender))
        else:
            self._runner.handle(command)

    async def let_go(self) -> None:
        """End the memberships of those whom the room has forgotten, or the host has freed."""
        runner = self._runner
        leavers = list(runner.leavers)
        if not leavers:
            return
        # Their crowns must be stored under their names before those are forgotten.
        if not await runner.saved():
            return
        for id in leavers:
            member = self._members.roll.known_as(self._name, id)
            if member and self._name in member.lockers:
                await relabel(self._store, self._name, member.lockers[self._name], member.name)

        def decide(changes: Changes) -> None:
            changes |= self._members.roll.without(self._name, filter(runner.is_leaving, leavers))

        await self._members.change(decide, as_owner_of=self._name)
        runner.note_gone(leavers)

    def _let_go_soon(self) -> None:
        if not self._is_letting_go:
            self._is_letting_go = True
            self._tasks.start("forgetting members", self._keep_letting_go())

    async def _keep_letting_go(self) -> None:
        try:
            while self._runner.leavers and self._runner.is_running:
                try:
                    await self.let_go()
                except StorageError:
                    await asyncio.sleep(_RETRY_S)
                await asyncio.sleep(0)
        finally:
            self._is_letting_go = False

    async def _work_off(self, sender: ConnectionId) -> None:
        commands = self._waiting[sender]
        try:
            while commands and self._runner.is_running:
                try:
                    await self._settle(commands[0])
                except StorageError:
                    await asyncio.sleep(_RETRY_S)
                    continue
                except Exception:
                    log.exception("%s: a fault while settling who someone is", self._name)
                commands.popleft()
        finally:
            del self._waiting[sender]

    async def _settle(self, command: Command) -> None:
        runner = self._runner
        action = command.action
        if not _needs_the_roll(command) or not runner.hears(command.sender):
            runner.handle(command)
            return
        runner.expire()
        await self.let_go()
        if isinstance(action, Rename):
            await self._rename(command.sender, action.name)
        elif isinstance(action, Join):
            await self._join(command, action)

    async def _join(self, command: Command, join: Join) -> None:
        runner = self._runner
        if join.repeated and command.sender in runner.room.seats.by_connection:
            return

        def decide(changes: Changes) -> Join:
            return self._members.door.admit(runner.room, command.sender, join, self._now(), changes)

        try:
            settled = await self._members.change(decide, as_owner_of=self._name)
        except RefusedError as error:
            runner.tell(command.sender, error.refusal)
            return
        runner.handle(replace(command, action=settled))
        runner.note_leavers([settled.member])  # in case the room has refused her

    async def _rename(self, sender: ConnectionId, name: str) -> None:
        try:
            unchanged = await self._members.change(
                partial(self._decide_rename, sender, name), is_news=True
            )
        except RefusedError as error:
            self._runner.tell(sender, RenameAnswer(error.refusal))
            return
        # Each of her rooms tells her of a change by itself.
        if unchanged:
            self._runner.tell(sender, RenameAnswer(unchanged))

    def _decide_rename(self, sender: ConnectionId, name: str, changes: Changes) -> Joined | None:
        """Rename the sender's member. Return her seat if she has that name already."""
        seats = self._runner.room.seats
        seat = seats.of(sender)
        member = self._members.roll.known_as(self._name, seat.member)
        if member is None:
            raise RefusedError("wrong_secret", "A guest cannot be renamed.")
        wish = Caller(name, None, seat.address, self._now())
        self._members.door.rename(member, wish, seats.removed, changes)
        return None if changes else Joined(seat.id, seat.name)


def _needs_the_roll(command: Command) -> bool:
    action = command.action
    if type(action) is Join:
        return action.name is not None and not action.anonymous
    return type(action) is Rename
