"""The teacher's requests about marking, and keeping each contest's marking going."""

import asyncio
import logging
import math
import re
from contextlib import suppress
from typing import Any

import msgspec

from ..clock import Clock
from ..mistakes import MistakeError
from ..rooms.contest.deadlines import write_time
from ..rooms.contest.room import ContestRoom
from ..rooms.roster import Person
from ..runtime.errands import Pool
from ..runtime.lockers import CLASS_FILE
from ..runtime.messages import (
    Done,
    Failure,
    HandBack,
    MarkingRequest,
    Page,
    ReadGradebook,
    ReadMarking,
    ReadPage,
    Reply,
    Seen,
    StartMarking,
    WriteComment,
)
from ..runtime.runtime import Runtime
from ..sheets.sheet import Listed
from ..storage.lockers import unpack_label
from ..storage.store import StorageError, Store
from ..tasks import Tasks
from ..tournament.seeds import choose_seed
from ..tournament.submissions.layouts import FEEDBACK_FILE
from ..wording.quoting import quote
from .assignment import Assignment, config_for
from .class_lists import ClassFile
from .mark_sheet import MarkSheet
from .marker import Marker
from .progress import ProgressBook

log = logging.getLogger(__name__)

_LOOK_S = 0.5  # how often a marking looks whether this process still runs its room
_NOT_FINISHED = "The marking has not finished. Press Mark, and wait for it."


class MarkingDesk:
    def __init__(
        self, runtime: Runtime, store: Store, progress: ProgressBook, pool: Pool, clock: Clock
    ) -> None:
        self._runtime = runtime
        self._store = store
        self._progress = progress
        self._pool = pool
        self._clock = clock
        self._markers: dict[str, Marker] = {}  # by room; one that is not here stops
        self._tasks = Tasks()
        self._changing = asyncio.Lock()  # an assignment is read and written under this

    def go_on_with(self, room: ContestRoom) -> None:
        self._tasks.start("resuming a marking", self._resume(room.config.name))

    async def answer(self, room: ContestRoom, request: MarkingRequest) -> Reply:
        sheet = MarkSheet(self._store, request.room)
        match request:
            case StartMarking():
                await self._start(room, request)
                return Seen(await self._describe(room))
            case ReadMarking():
                return Seen(await self._describe(room))
            case ReadGradebook():
                return await self._read_gradebook(room)
            case WriteComment(_, name, text):
                await sheet.put_comment(_find(room, name).locker, text)
                return Done()
            case ReadPage(_, name):
                person = _find(room, name)
                page = await sheet.page(person.locker)
                if page is None:
                    return Failure(404, f"{quote(name)} has not been marked yet.")
                return Page(page, _path_on_her_site(self._listed(room, person)))
            case HandBack():
                await self._hand_back(room)
                return Seen(await self._describe(room))

    async def rows(self, room: ContestRoom) -> dict[str, dict[str, Any]]:
        """Return the rows of marks.csv so far, by locker, with every name as it is now."""
        sheet = MarkSheet(self._store, room.config.name)
        assignment = await self._assignment(room)
        if assignment is None:
            return {}
        people = {person.locker: person for person in room.roster if person.locker}
        marks = await sheet.marks(people, assignment.test)
        comments = await sheet.comments(marks)
        rows = {}
        for locker in sorted(marks, key=lambda each: people[each].name.casefold()):
            listed = self._listed(room, people[locker]) or Listed("")
            classmate, known = assignment.copies.get(locker, ("", ""))
            rows[locker] = marks[locker].row | {
                "name": people[locker].name,
                "id": listed.id,
                "similar_to": people[classmate].name if classmate in people else known,
                "full_name": listed.full_name,
                "comment": comments.get(locker, ""),
            }
        return rows

    async def _start(self, room: ContestRoom, request: StartMarking) -> None:
        if not request.challenges and self._pool.hosting == "off":
            raise MistakeError(
                "This server runs nobody's code. Mark by challenges, or collect the code and give "
                "it to snakehall mark."
            )
        if not any(person.locker for person in room.roster):
            raise MistakeError("Nobody has any work here yet.")
        async with self._changing:
            chosen = request.against, request.games, request.challenges, self._clock.calendar()
            assignment = Assignment(str(choose_seed(None)), *chosen)
            if last := await self._assignment(room):
                assignment.seed = last.seed
                assignment.copies = last.copies
                assignment.copies_among = last.copies_among
                assignment.handed_back_at = last.handed_back_at
            assignment.terms = _terms_in(room)
            await self._begin(room, assignment)

    async def _assignment(self, room: ContestRoom) -> Assignment | None:
        """Return this class's. A new class starts with none, and so gets a seed of its own."""
        assignment = await MarkSheet(self._store, room.config.name).assignment()
        if assignment and any(person.locker in assignment.terms for person in room.roster):
            return assignment
        return None

    async def _resume(self, name: str) -> None:
        """Go on with an unfinished marking. If the store is away, wait while the room runs here."""
        while (runner := self._runtime.runners.get(name)) and isinstance(runner.room, ContestRoom):
            room = runner.room
            with suppress(StorageError):
                async with self._changing:
                    assignment = await self._assignment(room)
                    if assignment and not assignment.is_finished and not assignment.problem:
                        await self._begin(room, assignment)
                return
            await asyncio.sleep(_LOOK_S)

    async def _begin(self, room: ContestRoom, assignment: Assignment) -> None:
        assignment.test = assignment.test_in(room.config)
        await MarkSheet(self._store, room.config.name).put_assignment(assignment)
        members = self._runtime.members
        marker = Marker(room, assignment, self._store, members, self._progress, self._pool)
        self._markers[room.config.name] = marker
        self._tasks.start("a marking", self._see_through(room, marker))

    async def _see_through(self, room: ContestRoom, marker: Marker) -> None:
        """Run a marker until it ends, another takes its place, or its room stops running here."""
        name = room.config.name

        def is_wanted() -> bool:
            runner = self._runtime.runners.get(name)
            is_here = runner is not None and runner.config == room.config
            return is_here and self._markers.get(name) is marker

        running = asyncio.create_task(marker.run())
        try:
            while is_wanted() and not running.done():
                await asyncio.wait([running], timeout=_LOOK_S)
            async with self._changing:
                if is_wanted():
                    _note_ending(marker.assignment, running.exception())
                    await MarkSheet(self._store, name).put_assignment(marker.assignment)
        except StorageError:
            self.go_on_with(room)  # since the store still says that it is unfinished
        finally:
            running.cancel()
            if self._markers.get(name) is marker:
                del self._markers[name]

    async def _describe(self, room: ContestRoom) -> dict[str, object]:
        name = room.config.name
        assignment = await self._assignment(room)
        if assignment is None:
            return {"started": False, "finished": False, "marks": []}
        rows = await self.rows(room)
        marker = self._markers.get(name)
        has_duels = not assignment.challenges
        pupils = [person for person in room.roster if person.locker]
        _, gradebook_rows = await self._class_file(room)
        have_marks = [each for each in pupils if rows.get(each.locker, {}).get("mark") is not None]
        return {
            "started": True,
            "finished": assignment.is_finished,
            "share_done": 1 if assignment.is_finished else marker.share_done if marker else 0,
            "problem": assignment.problem,
            "against": assignment.against,
            "games": assignment.games,
            "challenges": assignment.challenges,
            "command": assignment.command_for(room.config) if has_duels else "",
            "config": config_for(room.config) if has_duels else "",
            "changed_since": await self._changed_since(room, assignment),
            "may_still_enter": [
                each.name for each in pupils if not room.entries.is_too_late(each.id)
            ],
            "not_in_gradebook": [
                each.name
                for each in have_marks
                if gradebook_rows and each.locker not in gradebook_rows
            ],
            "handed_back_at": write_time(assignment.handed_back_at or math.inf),
            "marks": list(rows.values()),
        }

    async def _changed_since(self, room: ContestRoom, assignment: Assignment) -> list[str]:
        """Return those whose mark may not be what the finished marking gave them."""
        if not assignment.is_finished:
            return []
        labels = await self._store.locker_labels(room.config.name)
        terms = _terms_in(room)
        has_other_rules = assignment.test != assignment.test_in(room.config)
        names = []
        for person in filter(lambda each: each.locker, room.roster):
            entered_at, deadline = terms[person.locker]
            label = labels.get(person.locker)
            saved_at = unpack_label(label).saved_at if label else 0
            has_saved_since = assignment.started_at < min(saved_at, deadline)
            saving_counts = assignment.challenges or not entered_at
            has_other_terms = terms[person.locker] != assignment.terms.get(person.locker)
            if has_other_rules or has_other_terms or (has_saved_since and saving_counts):
                names.append(person.name)
        return names

    async def _hand_back(self, room: ContestRoom) -> None:
        sheet = MarkSheet(self._store, room.config.name)
        async with self._changing:
            assignment = await self._assignment(room)
            if assignment is None or not assignment.is_finished:
                raise MistakeError(_NOT_FINISHED)
            for locker in await self.rows(room):
                await sheet.hand_back(locker)
            assignment.handed_back_at = self._clock.calendar()
            await sheet.put_assignment(assignment)

    async def _read_gradebook(self, room: ContestRoom) -> Reply:
        """Return the teacher's file, and each mark with the index of its pupil's row in that."""
        file, places = await self._class_file(room)
        if file is None or not places:
            return Failure(404, "Give this contest Moodle's worksheet or Canvas's export first.")
        assignment = await self._assignment(room)
        if assignment is None or not assignment.is_finished:
            raise MistakeError(_NOT_FINISHED)
        marks = [
            (places[locker], row["mark"])
            for locker, row in (await self.rows(room)).items()
            if locker in places and row["mark"] is not None
        ]
        return Seen({"text": file.text, "answers": file.answers, "marks": marks})

    async def _class_file(self, room: ContestRoom) -> tuple[ClassFile | None, dict[str, int]]:
        """Return the teacher's file, and by locker, the index of each pupil's row in it."""
        name = room.config.name
        data = await self._store.document(name, CLASS_FILE)
        if data is None:
            return None, {}
        file = msgspec.msgpack.decode(data, type=ClassFile)
        digest = file.digest()
        places = {}
        for person in room.roster:
            member = self._runtime.members.roll.known_as(name, person.id)
            here = member.rooms[name] if member else None
            if here and here.listed and here.sheet == digest:
                places[person.locker] = here.listed.row
        return file, places

    def _listed(self, room: ContestRoom, person: Person) -> Listed | None:
        member = self._runtime.members.roll.known_as(room.config.name, person.id)
        return member.rooms[room.config.name].listed if member else None


def _terms_in(room: ContestRoom) -> dict[str, tuple[float, float]]:
    terms = {}
    for person in filter(lambda each: each.locker, room.roster):
        entry = room.entries.of(person.id)
        terms[person.locker] = entry.entered_at if entry else 0, room.deadline_of(person.id)
    return terms


def _note_ending(assignment: Assignment, error: BaseException | None) -> None:
    if error is None:
        assignment.is_finished = True
    elif isinstance(error, MistakeError | StorageError):
        assignment.problem = str(error)
    else:
        log.error("a fault in a marking", exc_info=error)
        assignment.problem = "The server has failed. Its log says why."


def _find(room: ContestRoom, name: str) -> Person:
    person = room.roster.named(name)
    if person is None or not person.locker:
        raise MistakeError(f"Nobody of the name {quote(name)} has work here.")
    return person


def _path_on_her_site(listed: Listed | None) -> str:
    """Moodle finds her by the number, and splits the name of the folder at each underscore."""
    if listed is None or listed.site != "moodle" or not listed.id:
        return ""
    name = re.sub(r'[_/\\:*?"<>|.]', " ", listed.full_name)
    return f"{name}_{listed.id}_assignsubmission_file/{FEEDBACK_FILE}"
