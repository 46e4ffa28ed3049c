"""Giving each request about pupils' work to the part that answers it."""

from ..clock import Clock
from ..rooms.contest.room import ContestRoom
from ..runtime.errands import Pool
from ..runtime.messages import (
    MOVING,
    AllHandedIn,
    BrainFiles,
    ContestRequest,
    CountPasses,
    CourseRequest,
    Done,
    Failure,
    HandIn,
    ListHandedIn,
    NoteTrouble,
    PupilsRequest,
    ReadClass,
    ReadEntry,
    ReadHandedIn,
    ReadPasses,
    ReadPupilsWork,
    Reply,
    Seen,
    TryChallenge,
    Withdraw,
)
from ..runtime.runtime import Runtime
from ..storage.store import Store
from ..wording.quoting import quote
from .challenges import challenges
from .challenging import Challenging
from .class_view import describe_class, gather_work
from .entering import Entering
from .handed_in import list_handed_in, read_handed_in
from .progress import ProgressBook
from .pupil import Pupil


class Course:
    def __init__(self, runtime: Runtime, store: Store, pool: Pool, clock: Clock) -> None:
        self._runtime = runtime
        self._store = store
        self._progress = ProgressBook(store, runtime.members.roll)
        self._entering = Entering(store, pool, clock)
        self._challenging = Challenging(self._progress, pool, clock)

    async def answer(self, request: CourseRequest) -> Reply:
        match request:
            case ListHandedIn(room):
                return AllHandedIn(await list_handed_in(self._store, self._runtime.members, room))
            case ReadHandedIn(room, work):
                return BrainFiles(await read_handed_in(self._store, room, work))
            case ReadPasses(lockers):
                passes = await self._progress.passes_of(lockers)
                return Seen({id: each.is_checked for id, each in passes.items()})
            case CountPasses(room):
                await self._runtime.members.catch_up()
                everyone = (await self._progress.of_class(room)).values()
                return Seen(
                    {id: sum(id in each.passes for each in everyone) for id in challenges()}
                )
        return await self._answer_in_the_room(request)

    async def _answer_in_the_room(self, request: ContestRequest) -> Reply:
        runner = self._runtime.runners.get(request.room)
        if runner is None:
            return MOVING
        room = runner.room
        if not isinstance(room, ContestRoom):
            return Failure(404, f"The room {request.room} has no class. Only a contest does.")
        match request:
            case ReadClass():
                return Seen({"class": await describe_class(self._store, self._progress, room)})
            case ReadPupilsWork(_, name):
                if person := room.roster.named(name):
                    return Seen(await gather_work(self._store, self._progress, room, person))
                return Failure(404, f"Nobody has the name {quote(name)} here.")
        person = room.roster.get(request.member)
        if person is None or not person.locker:
            return Failure(404, "You have no code and no entry in this contest.")
        return await self._answer_pupil(Pupil(runner, room, person), request)

    async def _answer_pupil(self, pupil: Pupil, request: PupilsRequest) -> Reply:
        match request:
            case HandIn():
                reply = await self._entering.hand_in(pupil, request)
                if isinstance(reply, Failure) and reply.status == 422:
                    await self._progress.note_trouble(
                        request.room, pupil.person.locker, reply.reason, ""
                    )
                return reply
            case Withdraw():
                return await self._entering.withdraw(pupil)
            case ReadEntry():
                return await self._entering.describe(pupil)
            case TryChallenge():
                return await self._challenging.judge(pupil, request)
            case NoteTrouble(room, _, error, challenge):
                await self._progress.note_trouble(room, pupil.person.locker, error, challenge)
                return Done()
