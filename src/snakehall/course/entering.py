"""Taking a member's brain as her entry: the limits, trying it out, and storing it.

The code is committed first, as a document. The room is then told, and its checkpoint is what makes
that document her entry. So a crash at any point leaves her with the old entry or the new one.
"""

import hashlib
from dataclasses import replace
from functools import partial

from ..clock import Clock
from ..players.python_brain import HOME, USUAL_MAIN, PythonBrain, pack_files
from ..rooms.contest.deadlines import write_time
from ..rooms.contest.entries import NOT_ON_THE_LIST
from ..rooms.contest.entry import Entry
from ..rooms.roster import Person
from ..runtime.errands import Pool
from ..runtime.lockers import save_code
from ..runtime.messages import Failure, HandIn, Reply, SaveCode, Seen
from ..storage.lockers import MAX_CODE_BYTES, unpack_versions
from ..storage.store import Store
from .mark_sheet import feedback_key
from .pupil import NOT_STORED, Pupil
from .tries import Tries
from .trying_out import line_of, try_out

MOST_A_MINUTE = 10  # for each member
_MOST_BYTES_IN_LARGE_ENTRIES = 200_000_000  # in one room; a brain of the editor's size always fits
_LARGE_BYTES = MAX_CODE_BYTES + 1000
_NO_DIRECTION = "It returned no direction in its first moves. Is a return missing?"


class Entering:
    def __init__(self, store: Store, pool: Pool, clock: Clock) -> None:
        self._store = store
        self._pool = pool
        self._tries = Tries(pool, clock, MOST_A_MINUTE)

    async def hand_in(self, pupil: Pupil, request: HandIn) -> Reply:
        """What counts for the deadline is when this was asked, however long the server takes."""
        member = pupil.person.id
        if pupil.room.roster.is_off_the_list(member):
            return Failure(403, NOT_ON_THE_LIST)
        replace(pupil.room.entries, today=request.asked_at).check_may_change(member)
        code = pack_files(request.files)
        document = _entries_of(pupil.person) + hashlib.sha256(code).hexdigest()[:32]
        entry = Entry(document, len(code), request.asked_at)
        if refusal := self._tries.refusal(member, request.address) or _lack_of_room(pupil, entry):
            return refusal
        with self._tries.begin(member, request.address):
            return await self._try_and_take(pupil, entry, code)

    async def withdraw(self, pupil: Pupil) -> Reply:
        member = pupil.person.id
        pupil.room.entries.check_may_change(member)
        if pupil.room.entries.of(member) is None:
            return Failure(404, "You have no entry in this contest.")
        if refusal := self._tries.refusal(member, address=""):
            return refusal
        with self._tries.begin(member, address=""):  # or it could delete what she is handing in
            if not await pupil.runner.commit(partial(pupil.room.withdraw_entry, member)):
                return NOT_STORED
            await self._delete_entries(pupil)
        return await self.describe(pupil)

    async def describe(self, pupil: Pupil) -> Seen:
        """Return what a member may see of her own entry."""
        room, locker = pupil.room.config.name, pupil.person.locker
        entries = pupil.room.entries
        entry = entries.of(pupil.person.id)
        described = {
            "name": pupil.person.name,
            "hosting": self._pool.hosting,
            "deadline": write_time(entries.deadlines.of(pupil.person.id)),
            "is_too_late": entries.is_too_late(pupil.person.id),
            "has_feedback": bool(await self._store.document_keys(room, feedback_key(locker))),
            "entry": await self._describe_entry(pupil, entry) if entry else None,
        }
        return Seen(described)

    async def _describe_entry(self, pupil: Pupil, entry: Entry) -> dict[str, object]:
        return {
            "entered_at": write_time(entry.entered_at),
            "code": await self._main_of(pupil, entry),
            "error": entry.error,
            "line": line_of(entry.error),
            "output": entry.output,
        }

    async def _main_of(self, pupil: Pupil, entry: Entry) -> str:
        return main_file_in(await self._store.document(pupil.room.config.name, entry.document))

    async def _try_and_take(self, pupil: Pupil, entry: Entry, code: bytes) -> Reply:
        runner, room, person = pupil
        await self._pool.prepare()
        last = room.entries.of(person.id)
        if last is None or last.document != entry.document:
            report = await self._tries.run(pupil, partial(try_out, room.rules, code))
            if not report.answers:
                reason = f"Your brain was not entered: {report.error}"
                return Failure(422, reason, line_of(report.error))
            entry.error = report.error or ("" if report.steers else _NO_DIRECTION)

        await self._store.write_documents(room.config.name, {entry.document: code})
        await self._save_a_copy(pupil, main_file_in(code), entry, last)
        if not pupil.is_still_here:
            return NOT_STORED
        room.entries.check_is_out_of_the_final(person.id)
        if not await runner.commit(partial(room.take_entry, person.id, entry)):
            return NOT_STORED
        await self._delete_entries(pupil, but=entry.document)
        return await self.describe(pupil)

    async def _save_a_copy(self, pupil: Pupil, main: str, entry: Entry, last: Entry | None) -> None:
        """Save the code of someone who saves none herself, so that it outlasts her entry."""
        room, person = pupil.room.config.name, pupil.person
        versions = unpack_versions(await self._store.locker(room, person.locker))
        if not versions or (last and versions[-1].code == await self._main_of(pupil, last)):
            base = versions[-1].number if versions else 0
            deadline = pupil.room.deadline_of(person.id)
            save = SaveCode(room, person.locker, person.name, main, base, True, deadline)
            await save_code(self._store, save, entry.entered_at)

    async def _delete_entries(self, pupil: Pupil, but: str = "") -> None:
        room = pupil.room.config.name
        stored = await self._store.document_keys(room, _entries_of(pupil.person))
        await self._store.write_documents(room, dict.fromkeys(set(stored) - {but}))


def _lack_of_room(pupil: Pupil, entry: Entry) -> Failure | None:
    sizes = [entry.size, *pupil.room.entries.sizes_besides(pupil.person.id)]
    large_bytes = sum(size for size in sizes if size > _LARGE_BYTES)
    if entry.size > _LARGE_BYTES and large_bytes > _MOST_BYTES_IN_LARGE_ENTRIES:
        reason = f"This contest has room only for entries of {MAX_CODE_BYTES:,} bytes now."
        return Failure(507, reason)
    return None


def main_file_in(code: bytes | None) -> str:
    return bytes(PythonBrain.unpack(code or b"").files.get(HOME + USUAL_MAIN, b"")).decode()


def _entries_of(person: Person) -> str:
    """Return how the keys of a member's entries start."""
    return f"{person.locker}/entry/"
