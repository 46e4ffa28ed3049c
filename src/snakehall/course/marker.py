"""One marking of a contest's class, from gathering the work to finding copies.

Each mark is stored when it is finished, with a digest of what it was made from. So after a restart,
or when the teacher marks again, only what has no such mark is played.
"""

import asyncio
import hashlib
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ..players.python_brain import USUAL_MAIN, PythonBrain, pack_files
from ..pool.worker import Job
from ..rooms.contest.room import ContestRoom
from ..rooms.errands import Urgency
from ..runtime.errands import Pool
from ..runtime.members import Members
from ..runtime.messages import HandedIn
from ..storage.store import Store
from ..tournament.copies import source_of
from ..tournament.exam import Exam
from ..tournament.mark import Mark
from ..tournament.marking import Marking
from ..tournament.report.of_pupil import Row, as_row, write_page
from ..tournament.submissions.submission import Submission
from .assignment import Assignment
from .challenge_marks import write_up_challenges
from .handed_in import list_handed_in, read_handed_in
from .known_code import find_class_copies
from .mark_sheet import Marked, MarkSheet
from .progress import ProgressBook

_NO_ENTRY = "There was no entry, so the code that was saved by the deadline was marked."
_ONLY_LATE = "Nothing was handed in. Code was saved only after the deadline."
_NOTHING = "Nothing was handed in."


class _Work(NamedTuple):
    handed_in: HandedIn
    submission: Submission

    @property
    def digest(self) -> str:
        return _digest(self.submission.digest, self.submission.name, self.submission.problem)


class Marker:
    def __init__(
        self,
        room: ContestRoom,
        assignment: Assignment,
        store: Store,
        members: Members,
        progress: ProgressBook,
        pool: Pool,
    ) -> None:
        self.assignment = assignment
        self._room = room
        self._name = room.config.name
        self._store = store
        self._sheet = MarkSheet(store, self._name)
        self._members = members
        self._progress = progress
        self._pool = pool
        self._marking: Marking | None = None

    @property
    def share_done(self) -> float:
        return self._marking.share_done if self._marking else 0

    async def run(self) -> None:
        """Mark everyone, and note the copies in the assignment. The caller stores that."""
        works = await self._gather()
        lockers = [work.handed_in.locker for work in works]
        marked = await self._sheet.marks(lockers, self.assignment.test)
        done = {locker: each.work for locker, each in marked.items()}
        if self.assignment.challenges:
            await self._mark_challenges(works, done)
        else:
            await self._mark_duels(
                [each for each in works if done.get(each.handed_in.locker) != each.digest]
            )
        await self._find_copies(works)

    async def _gather(self) -> list[_Work]:
        have_saved = await self._store.locker_labels(self._name)
        works = []
        for each in await list_handed_in(self._store, self._members, self._name):
            files = await read_handed_in(self._store, self._name, each)
            member = self._members.roll.holder_of(self._name, each.name)
            listed = member.rooms[self._name].listed if member else None
            name = listed.full_name if listed else each.name
            if files:
                brain = PythonBrain.unpack(pack_files(files))
                submission = Submission(name, brain, USUAL_MAIN, "" if each.document else _NO_ENTRY)
            else:
                submission = Submission(
                    name, None, "", _ONLY_LATE if each.locker in have_saved else _NOTHING
                )
            works.append(_Work(each, submission))
        return works

    async def _mark_challenges(self, works: list[_Work], done: dict[str, str]) -> None:
        progress = await self._progress.of_class(self._name)
        by_locker = {
            each.locker: progress[each.id] for each in self._room.roster if each.id in progress
        }
        for handed_in, submission in works:
            locker = handed_in.locker
            passes = by_locker[locker].passes if locker in by_locker else {}
            in_time = {id: each for id, each in passes.items() if each.at <= handed_in.deadline}
            unchecked = sum(not each.is_checked for each in in_time.values())
            has_begun = bool(passes) or submission.problem != _NOTHING
            needed = self.assignment.challenges
            facts = submission.name, has_begun, sorted(in_time), unchecked, needed
            if done.get(locker) != _digest(*facts):
                await self._write_up(locker, _digest(*facts), partial(write_up_challenges, *facts))

    async def _mark_duels(self, works: list[_Work]) -> None:
        exam = self.assignment.exam_in(self._room.config)
        waiting = defaultdict(list)
        for work in works:
            waiting[work.submission.digest].append(work)

        async def enter(digest: str, mark: Mark) -> None:
            for work in waiting.pop(digest, ()):
                write_up = partial(_write_up_duels, work.submission, mark, exam)
                await self._write_up(work.handed_in.locker, work.digest, write_up)

        await enter("", Mark())  # those who have no brain
        brains = {
            digest: each.submission.brain
            for digest, (each, *_) in waiting.items()
            if each.submission.brain
        }
        if not brains:
            return
        await self._pool.prepare()
        self._marking = marking = Marking(exam, brains, workspace=Path())
        running: dict[asyncio.Task[Any], Job] = {}
        try:
            while not marking.is_done:
                while len(running) < self._pool.size and (job := marking.take_job(lambda _: True)):
                    running[asyncio.create_task(self._do(job.work))] = job
                ended, _ = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
                for task in ended:
                    if finished := marking.note(running.pop(task), task.result()):
                        await enter(*finished)
        finally:
            for task in running:
                task.cancel()

    async def _find_copies(self, works: list[_Work]) -> None:
        brains = {each.handed_in.locker: each.submission.brain for each in works}
        among = _digest(*((each.handed_in.locker, each.submission.digest) for each in works))
        if among != self.assignment.copies_among:
            sources = {
                key: source_of(it) for key, it in brains.items() if isinstance(it, PythonBrain)
            }
            found = await self._do(partial(find_class_copies, sources))
            self.assignment.copies = {
                key: (other or "", known) for key, (other, known) in found.items()
            }
            self.assignment.copies_among = among

    async def _write_up(
        self, locker: str, work: str, write: Callable[[], tuple[Row, bytes]]
    ) -> None:
        row, page = await self._do(write)
        await self._sheet.put_mark(locker, Marked(self.assignment.test, work, row), page)

    async def _do(self, work: Callable[[], Any]) -> Any:
        return await self._pool.do(Urgency.MARKING, work, self._name)


def _write_up_duels(submission: Submission, mark: Mark, exam: Exam) -> tuple[Row, bytes]:
    return as_row(submission, mark, exam), write_page(submission, mark, exam)


def _digest(*facts: object) -> str:
    return hashlib.sha256(ascii(facts).encode()).hexdigest()
