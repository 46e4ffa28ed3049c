"""What each member has handed in: her entry, or else her code as it stood at her deadline."""

import msgspec

from ..players.python_brain import HOME, USUAL_MAIN, PythonBrain
from ..rooms import checkpoints
from ..rooms.contest.checkpoint import ContestCheckpoint
from ..rooms.contest.room import ContestRoom
from ..runtime.members import Members
from ..runtime.messages import HandedIn
from ..storage.lockers import newest_by, unpack_versions
from ..storage.store import Store


async def list_handed_in(store: Store, members: Members, room: str) -> list[HandedIn]:
    """Go by what is stored, so that this works on any node, and for a contest that is closed."""
    data = await store.checkpoint(room)
    saved = checkpoints.unpack(data) if data else None
    if saved is None or saved.game != ContestRoom.saved_as:
        return []
    contest = msgspec.convert(saved.play, ContestCheckpoint)
    ladder = contest.ladder
    await members.catch_up()
    works = []
    for person in members.roll.roster(room):
        if person.locker:
            document = ladder.entry_of(person.id).document if ladder.has_entry(person.id) else ""
            deadline = contest.deadlines.of(person.id)
            works.append(HandedIn(person.name, person.locker, document, deadline))
    return sorted(works, key=lambda work: work.name.casefold())


async def read_handed_in(store: Store, room: str, work: HandedIn) -> dict[str, bytes]:
    """Return the files, under the paths that a PythonBrain has for them."""
    if work.document:
        brain = PythonBrain.unpack(await store.document(room, work.document) or b"")
        return {path: bytes(content) for path, content in brain.files.items()}
    version = newest_by(unpack_versions(await store.locker(room, work.locker)), work.deadline)
    return {HOME + USUAL_MAIN: version.code.encode()} if version else {}
