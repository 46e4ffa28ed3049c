"""What a teacher sees of her class: a row for each pupil, and any pupil's code."""

import math
from collections.abc import Mapping

from ..members.roll import Roll
from ..players.python_brain import PythonBrain, pack_files
from ..rooms.contest.deadlines import write_time
from ..rooms.contest.entry import Entry
from ..rooms.contest.ladder import Row
from ..rooms.contest.room import ContestRoom
from ..rooms.roster import Person
from ..runtime.messages import HandedIn
from ..sheets.sheet import Listed
from ..storage.lockers import Label, unpack_label, unpack_versions
from ..storage.store import Store
from ..tournament.copies import source_of
from .challenges import challenges
from .entering import main_file_in
from .handed_in import read_handed_in
from .known_code import known_code
from .mark_sheet import MarkSheet
from .progress import Progress, ProgressBook, passing_code_key

_STUCK_AFTER_FAILURES = 5
_Marks = Mapping[str, Mapping[str, object]]  # each pupil's row of marks.csv, by her locker


async def describe_class(
    store: Store, book: ProgressBook, roll: Roll, room: ContestRoom, marks: _Marks
) -> list[dict[str, object]]:
    """Return the rows, with those who need help first, and then those who have not begun."""
    labels = await store.locker_labels(room.config.name)
    progress = await book.of_class(room.config.name)
    ladder = room.rows()
    entries = room.entries
    rows = []
    for person in room.roster:
        if not room.seats.is_removed(person.name):
            label = unpack_label(labels[person.locker]) if person.locker in labels else None
            hers = progress.get(person.id, Progress())
            row = _row(person, label, hers, entries.of(person.id), ladder.get(person.id))
            member = roll.known_as(room.config.name, person.id)
            listed = member.rooms[room.config.name].listed if member else None
            extension = entries.deadlines.extensions.get(person.id, math.inf)
            rows.append(row | _private_part(listed, extension, marks.get(person.locker, {})))
    rows.sort(key=lambda row: (not row["needs_help"], row["has_begun"], str(row["name"]).lower()))
    return rows


def _row(
    person: Person, label: Label | None, progress: Progress, entry: Entry | None, row: Row | None
) -> dict[str, object]:
    passed = [id for id in challenges() if id in progress.passes]
    stuck_on = "" if progress.stuck_on in passed else progress.stuck_on
    is_stuck = bool(stuck_on) and progress.failures >= _STUCK_AFTER_FAILURES
    is_sitting_out = row is not None and row.sitting_out
    return {
        "name": person.name,
        "needs_help": bool(progress.error) or is_stuck or is_sitting_out,
        "has_begun": bool(label or passed or stuck_on or entry or (row and row.games)),
        "typed_at": write_time(label.saved_at if label else math.inf),
        "error": progress.error or (entry.error if entry and is_sitting_out else ""),
        "challenges": passed,
        "unchecked": [id for id in passed if not progress.passes[id].is_checked],
        "stuck_on": stuck_on or None,
        "failures": progress.failures if stuck_on else 0,
        "entered_at": write_time(entry.entered_at if entry else math.inf),
        "edited_since": bool(entry and label and label.saved_at > entry.entered_at),
        "rank": row.rank if row else None,
        "sitting_out": is_sitting_out,
    }


def _private_part(
    listed: Listed | None, extension: float, marked: Mapping[str, object]
) -> dict[str, object]:
    return {
        "listed": listed is not None,
        "full_name": listed.full_name if listed else "",
        "id": listed.id if listed else "",
        "email": listed.email if listed else "",
        "extension": write_time(extension),
        "mark": marked.get("mark"),
        "similar_to": marked.get("similar_to", ""),
    }


async def gather_work(
    store: Store, book: ProgressBook, room: ContestRoom, person: Person
) -> dict[str, object]:
    """Return a member's newest code, her entry's, and the code that passed each challenge here."""
    name = room.config.name
    versions = unpack_versions(await store.locker(name, person.locker))
    keys = {id: passing_code_key(person.locker, id) for id in challenges()}
    stored = await store.documents(name, keys.values())
    sheet = MarkSheet(store, name)
    entered = None
    if entry := room.entries.of(person.id):
        entered = main_file_in(await store.document(name, entry.document))
    return {
        "name": person.name,
        "code": versions[-1].code if versions else None,
        "entry": entered,
        "handed_in": await _handed_in_code(store, room, person),
        "comment": (await sheet.comments([person.locker])).get(person.locker, ""),
        "similar_code": await _similar_code(store, room, person, sheet),
        "error": (await book.read(name, person.locker)).error,
        "challenges": {id: stored[key].decode() for id, key in keys.items() if key in stored},
    }


async def _handed_in_code(store: Store, room: ContestRoom, person: Person) -> str:
    entry = room.entries.of(person.id)
    work = HandedIn(
        person.name, person.locker, entry.document if entry else "", room.deadline_of(person.id)
    )
    return source_of(
        PythonBrain.unpack(pack_files(await read_handed_in(store, room.config.name, work)))
    )


async def _similar_code(store: Store, room: ContestRoom, person: Person, sheet: MarkSheet) -> str:
    """Return the code that the latest marking found hers to be nearly the same as."""
    assignment = await sheet.assignment()
    locker, known = assignment.copies.get(person.locker, ("", "")) if assignment else ("", "")
    classmate = next((each for each in room.roster if locker and each.locker == locker), None)
    return (
        await _handed_in_code(store, room, classmate) if classmate else known_code().get(known, "")
    )
