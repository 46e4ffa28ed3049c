"""Giving each request about pupils' work to the part that answers it."""

from ..clock import Clock
from ..rooms.contest.room import ContestRoom
from ..runtime.errands import Pool
from ..runtime.messages import (
    MOVING,
    AllHandedIn,
    BrainFiles,
    CourseRequest,
    Failure,
    HandIn,
    ListHandedIn,
    ReadEntry,
    ReadHandedIn,
    Reply,
    Withdraw,
)
from ..runtime.runtime import Runtime
from ..storage.store import Store
from .entering import Entering
from .handed_in import list_handed_in, read_handed_in
from .pupil import Pupil


class Course:
    def __init__(self, runtime: Runtime, store: Store, pool: Pool, clock: Clock) -> None:
        self._runtime = runtime
        self._store = store
        self._entering = Entering(store, pool, clock)

    async def answer(self, request: CourseRequest) -> Reply:
        match request:
            case ListHandedIn(room):
                return AllHandedIn(await list_handed_in(self._store, self._runtime.members, room))
            case ReadHandedIn(room, work):
                return BrainFiles(await read_handed_in(self._store, room, work))

        runner = self._runtime.runners.get(request.room)
        if runner is None or not isinstance(runner.room, ContestRoom):
            return MOVING
        person = runner.room.roster.get(request.member)
        if person is None:
            return Failure(404, "You have no entry in this contest.")
        pupil = Pupil(runner, runner.room, person)
        match request:
            case HandIn():
                return await self._entering.hand_in(pupil, request)
            case Withdraw():
                return await self._entering.withdraw(pupil)
            case ReadEntry():
                return await self._entering.describe(pupil)
