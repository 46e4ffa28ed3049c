"""What a contest keeps of its marking. Each pupil's part lies beside her code, and goes with it."""

from collections.abc import Collection
from typing import Any

import msgspec
from msgspec import Struct

from ..storage.store import Store
from ..tournament.report.html_page import with_comment
from .assignment import Assignment

_ASSIGNMENT = "assignment"


class Marked(Struct, frozen=True):
    test: str
    work: str  # a digest of all that her row and her page were made from
    row: dict[str, Any]


def feedback_key(locker: str) -> str:
    """Return where her page is as it was handed back. A later marking leaves that alone."""
    return f"{locker}/feedback"


class MarkSheet:
    def __init__(self, store: Store, room: str) -> None:
        self._store = store
        self._room = room

    async def assignment(self) -> Assignment | None:
        data = await self._store.document(self._room, _ASSIGNMENT)
        return msgspec.msgpack.decode(data, type=Assignment) if data else None

    async def put_assignment(self, assignment: Assignment) -> None:
        await self._write({_ASSIGNMENT: msgspec.msgpack.encode(assignment)})

    async def marks(self, lockers: Collection[str], test: str) -> dict[str, Marked]:
        """Return, by locker, the marks that were given under this test."""
        stored = await self._read("marked", lockers)
        marks = {key: msgspec.msgpack.decode(data, type=Marked) for key, data in stored.items()}
        return {locker: marked for locker, marked in marks.items() if marked.test == test}

    async def put_mark(self, locker: str, marked: Marked, page: bytes) -> None:
        await self._write(
            {f"{locker}/marked": msgspec.msgpack.encode(marked), f"{locker}/page": page}
        )

    async def comments(self, lockers: Collection[str]) -> dict[str, str]:
        return {key: data.decode() for key, data in (await self._read("comment", lockers)).items()}

    async def put_comment(self, locker: str, text: str) -> None:
        await self._write({f"{locker}/comment": text.encode() or None})

    async def page(self, locker: str) -> bytes | None:
        """Return her latest page, with her teacher's comment in it."""
        page = await self._store.document(self._room, f"{locker}/page")
        return page and with_comment(page, (await self.comments([locker])).get(locker, ""))

    async def hand_back(self, locker: str) -> None:
        await self._write({feedback_key(locker): await self.page(locker)})

    async def feedback(self, locker: str) -> bytes | None:
        return await self._store.document(self._room, feedback_key(locker))

    async def _read(self, kind: str, lockers: Collection[str]) -> dict[str, bytes]:
        stored = await self._store.documents(self._room, [f"{each}/{kind}" for each in lockers])
        return {key.partition("/")[0]: data for key, data in stored.items()}

    async def _write(self, documents: dict[str, bytes | None]) -> None:
        await self._store.write_documents(self._room, documents)
