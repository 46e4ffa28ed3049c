"""Giving each request about pupils' work to the part that answers it."""

from ..clock import Clock
from ..rooms.contest.room import ContestRoom
from ..runtime.errands import Pool
from ..runtime.messages import (
    MOVING,
    AllHandedIn,
    BrainFiles,
    ClassRequest,
    ContestRequest,
    CopyClassList,
    CountPasses,
    CourseRequest,
    Done,
    Failure,
    GiveClassList,
    HandIn,
    LinkPupil,
    ListHandedIn,
    MarkingRequest,
    NoteTrouble,
    Page,
    PupilsRequest,
    ReadClass,
    ReadEntry,
    ReadFeedback,
    ReadHandedIn,
    ReadPasses,
    ReadPupilsWork,
    RenewSlips,
    Reply,
    Seen,
    TryChallenge,
    Withdraw,
)
from ..runtime.runner import Runner
from ..runtime.runtime import Runtime
from ..storage.store import Store
from .challenges import challenges
from .challenging import Challenging
from .class_lists import ClassLists
from .class_view import describe_class, gather_work
from .entering import Entering
from .handed_in import list_handed_in, read_handed_in
from .mark_sheet import MarkSheet
from .marking_desk import MarkingDesk
from .progress import ProgressBook
from .pupil import Pupil


class Course:
    def __init__(self, runtime: Runtime, store: Store, pool: Pool, clock: Clock) -> None:
        self._runtime = runtime
        self._store = store
        self._progress = ProgressBook(store, runtime.members.roll)
        self._entering = Entering(store, pool, clock)
        self._challenging = Challenging(self._progress, pool, clock)
        self._class_lists = ClassLists(runtime, store)
        self._marking = MarkingDesk(runtime, store, self._progress, pool, clock)

    def go_on_with(self, runner: Runner) -> None:
        if isinstance(runner.room, ContestRoom):
            self._marking.go_on_with(runner.room)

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
        if isinstance(request, MarkingRequest):
            return await self._marking.answer(room, request)
        if isinstance(request, ClassRequest):
            return await self._answer_about_the_class(room, request)
        person = room.roster.get(request.member)
        if person is None or not person.locker:
            return Failure(404, "You have no code and no entry in this contest.")
        return await self._answer_pupil(Pupil(runner, room, person), request)

    async def _answer_about_the_class(self, room: ContestRoom, request: ClassRequest) -> Reply:
        match request:
            case ReadClass():
                marks = await self._marking.rows(room)
                roll = self._runtime.members.roll
                rows = await describe_class(self._store, self._progress, roll, room, marks)
                return Seen({"class": rows})
            case ReadPupilsWork(_, name):
                if person := room.roster.named(name):
                    return Seen(await gather_work(self._store, self._progress, room, person))
                return Failure(404, room.roster.explain_absence(name))
            case GiveClassList():
                return await self._class_lists.give(room, request)
            case CopyClassList():
                return await self._class_lists.copy(room, request)
            case LinkPupil():
                return await self._class_lists.link(room, request)
            case RenewSlips():
                return await self._class_lists.renew_slips(room, request)

    async def _answer_pupil(self, pupil: Pupil, request: PupilsRequest) -> Reply:
        match request:
            case HandIn():
                reply = await self._entering.hand_in(pupil, request)
                if isinstance(reply, Seen) or (isinstance(reply, Failure) and reply.status == 422):
                    error = reply.reason if isinstance(reply, Failure) else ""
                    await self._progress.note_trouble(request.room, pupil.person.locker, error, "")
                return reply
            case Withdraw():
                return await self._entering.withdraw(pupil)
            case ReadEntry():
                return await self._entering.describe(pupil)
            case TryChallenge():
                return await self._challenging.judge(pupil, request)
            case ReadFeedback(room):
                page = await MarkSheet(self._store, room).feedback(pupil.person.locker)
                return (
                    Page(page) if page else Failure(404, "Nothing has been handed back to you yet.")
                )
            case NoteTrouble(room, _, error, challenge):
                await self._progress.note_trouble(room, pupil.person.locker, error, challenge)
                return Done()
