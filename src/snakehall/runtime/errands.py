"""Having workers do one room's errands."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

from ..mistakes import MistakeError
from ..rooms.errands import Errand, Urgency, Workers
from ..storage.store import StorageError, Store
from ..tasks import Tasks

log = logging.getLogger(__name__)

_REST_AFTER_FAILING_S = 1  # since the room is likely to ask again at once


class Pool(Workers, Protocol):
    """What the runtime needs of the server's workers."""

    async def prepare(self) -> None:
        """Wait until the sandbox is ready. Raise MistakeError if there is none."""

    async def do(self, urgency: Urgency, work: Callable[[], Any], asker: str) -> Any:
        """Return what `work` returns in a worker. Askers take turns."""


class Errands:
    def __init__(self, room: str, pool: Pool, store: Store) -> None:
        self.pool = pool
        self._room = room
        self._store = store
        self._tasks = Tasks()

    def start(self, errand: Errand, tell: Callable[[str, object], None]) -> None:
        """Do an errand, and then call `tell` with its id and its outcome."""
        self._tasks.start("an errand", self._run(errand, tell))

    def abandon(self) -> None:
        self._tasks.abandon()

    async def _run(self, errand: Errand, tell: Callable[[str, object], None]) -> None:
        outcome = None
        try:
            outcome = await self._do(errand)
        except (MistakeError, StorageError) as error:
            log.warning("%s: a game could not be played. %s", self._room, error)
        except Exception:
            log.exception("%s: a fault in an errand", self._room)
        if outcome is None:
            await asyncio.sleep(_REST_AFTER_FAILING_S)
        tell(errand.id, outcome)

    async def _do(self, errand: Errand) -> object:
        documents = {}
        if errand.documents:
            await self.pool.prepare()
            documents = await self._store.documents(self._room, errand.documents)
        return await self.pool.do(errand.urgency, partial(errand.work, documents), self._room)
