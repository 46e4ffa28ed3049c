"""Taking a member's brain as her entry: the limits, trying it out, and storing it.

The code is committed first, as a document. The room is then told, and its checkpoint is what makes
that document her entry. So a crash at any point leaves her with the old entry or the new one.
"""

import hashlib
from collections import Counter, deque
from functools import partial
from typing import NamedTuple

from ..clock import Clock
from ..players.python_brain import HOME, USUAL_MAIN, PythonBrain, pack_files
from ..rooms.contest.deadlines import write_time
from ..rooms.contest.entry import Entry
from ..rooms.contest.game_result import Report
from ..rooms.contest.room import ContestRoom
from ..rooms.errands import Urgency
from ..rooms.roster import Person
from ..runtime.errands import Pool
from ..runtime.messages import Failure, HandIn, Reply, Seen
from ..runtime.runner import Runner
from ..storage.lockers import MAX_CODE_BYTES
from ..storage.store import Store
from .trying_out import line_of, try_out

MOST_A_MINUTE = 10  # for each member
MOST_WAITING_PER_ADDRESS = 64
MOST_WAITING = 256
_MOST_BYTES_IN_LARGE_ENTRIES = 200_000_000  # in one room; a brain of the editor's size always fits
_LARGE_BYTES = MAX_CODE_BYTES + 1000
_HURRIED_TRY_S = 3  # of CPU time

_NOT_STORED = Failure(503, "The server could not store that. Try again.")


class Pupil(NamedTuple):
    """One member, in one contest that this process runs."""

    runner: Runner
    room: ContestRoom
    person: Person


class Entering:
    def __init__(self, store: Store, pool: Pool, clock: Clock) -> None:
        self._store = store
        self._pool = pool
        self._clock = clock
        self._waiting: dict[str, str] = {}  # the address of each member whose brain is being tried
        self._recent: deque[tuple[float, str]] = deque()  # each try's time and member

    async def hand_in(self, pupil: Pupil, request: HandIn) -> Reply:
        """What counts for the deadline is when this was asked, however long the server takes."""
        member = pupil.person.id
        pupil.room.entries.check_may_change(member)
        code = pack_files(request.files)
        document = _entries_of(pupil.person) + hashlib.sha256(code).hexdigest()[:32]
        entry = Entry(document, len(code), self._clock.calendar())
        if refusal := self._check_limits(pupil, entry, request.address):
            return refusal
        self._waiting[member] = request.address
        try:
            return await self._try_and_take(pupil, entry, code, request.address)
        finally:
            del self._waiting[member]

    async def withdraw(self, pupil: Pupil) -> Reply:
        member = pupil.person.id
        pupil.room.entries.check_may_change(member)
        if pupil.room.entries.of(member) is None:
            return Failure(404, "You have no entry in this contest.")
        if not await pupil.runner.commit(partial(pupil.room.withdraw_entry, member)):
            return _NOT_STORED
        return await self.describe(pupil)

    async def describe(self, pupil: Pupil) -> Seen:
        """Return what a member may see of her own entry."""
        entries = pupil.room.entries
        entry = entries.of(pupil.person.id)
        described = {
            "name": pupil.person.name,
            "hosting": self._pool.hosting,
            "deadline": write_time(entries.deadlines.of(pupil.person.id)),
            "is_too_late": entries.is_too_late(pupil.person.id),
            "entry": await self._describe_entry(pupil, entry) if entry else None,
        }
        return Seen(described)

    async def _describe_entry(self, pupil: Pupil, entry: Entry) -> dict[str, object]:
        code = await self._store.document(pupil.room.config.name, entry.document)
        main = PythonBrain.unpack(code or b"").files.get(HOME + USUAL_MAIN, b"")
        return {
            "entered_at": write_time(entry.entered_at),
            "code": bytes(main).decode(),
            "error": entry.error,
            "line": line_of(entry.error),
            "output": entry.output,
        }

    def _check_limits(self, pupil: Pupil, entry: Entry, address: str) -> Failure | None:
        member = pupil.person.id
        now = self._clock.now()
        while self._recent and now - self._recent[0][0] >= 60:
            self._recent.popleft()
        if member in self._waiting:
            return Failure(429, "Your last brain is still being tried. Wait for its answer.")
        if sum(other == member for _, other in self._recent) >= MOST_A_MINUTE:
            return Failure(429, f"You can enter {MOST_A_MINUTE} times a minute. Wait a little.")
        is_crowded = Counter(self._waiting.values())[address] >= MOST_WAITING_PER_ADDRESS
        if is_crowded or len(self._waiting) >= MOST_WAITING:
            return Failure(429, "Too many brains are waiting to be tried. Try again in a moment.")
        if entry.size > _LARGE_BYTES:
            others = pupil.room.entries.sizes_besides(member)
            large_bytes = entry.size + sum(size for size in others if size > _LARGE_BYTES)
            if large_bytes > _MOST_BYTES_IN_LARGE_ENTRIES:
                reason = f"This contest has room only for entries of {MAX_CODE_BYTES:,} bytes now."
                return Failure(507, reason)
        self._recent.append((now, member))
        return None

    async def _try_and_take(self, pupil: Pupil, entry: Entry, code: bytes, address: str) -> Reply:
        runner, room, person = pupil
        await self._pool.prepare()
        last = room.entries.of(person.id)
        if last is None or last.document != entry.document:
            report = await self._try_out(pupil, code, address)
            if not report.answers:
                reason = f"Your brain was not entered: {report.error}"
                return Failure(422, reason, line_of(report.error))
            entry.error = report.error

        name = room.config.name
        await self._store.write_documents(name, {entry.document: code})
        if person.id not in room.roster or runner.room is not room:
            return _NOT_STORED
        room.entries.check_is_out_of_the_final(person.id)
        if not await runner.commit(partial(room.take_entry, person.id, entry)):
            return _NOT_STORED
        stored = await self._store.document_keys(name, _entries_of(person))
        await self._store.write_documents(name, dict.fromkeys(set(stored) - {entry.document}))
        return await self.describe(pupil)

    async def _try_out(self, pupil: Pupil, code: bytes, address: str) -> Report:
        """Try a brain ahead of everyone, if it is quick and its owner has not had her share."""
        member = pupil.person.id
        shares = pupil.room.shares
        work = partial(try_out, pupil.room.rules, code)
        report: Report | None = None
        if shares.may_hurry(member, self._clock.now()):
            report, cpu_s = await self._pool.do(
                Urgency.QUICK, partial(work, _HURRIED_TRY_S), address
            )
            shares.charge(member, cpu_s, was_hurried=True, now=self._clock.now())
        while report is None:
            report, cpu_s = await self._pool.do(Urgency.PATIENT, work, address)
            shares.charge(member, cpu_s, was_hurried=False, now=self._clock.now())
        return report


def _entries_of(person: Person) -> str:
    """Return how the keys of a member's entries start."""
    return f"{person.locker}/entry/"
