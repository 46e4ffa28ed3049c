"""Commit, then announce: a crown or a result goes out only once SQLite has it.

Saves gather while the last batch is being written, and are then written together in one
transaction. Batches are numbered from 1. News that comes with an urgent save waits for that save's
batch, and all later news from the same room queues behind it.

If the disk fails or is too slow, everything that waits is announced anyway, so that play goes on.
The saves are kept and tried again.
"""

import asyncio
import json
import logging
import sys
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import msgspec

from ..mistakes import MistakeError
from ..storage.sqlite import SqliteStore
from ..storage.store import Record, Save, StorageError
from .messages import Bulletin, News

log = logging.getLogger(__name__)

# A disk that is slower than this counts as failing, and play goes on without it.
PATIENCE_S = 2
_RETRY_S = 1
_LAST_TRY_S = 4  # how long a server that is stopping waits for the disk
# When results pour in, commits are this far apart, so that each takes many.
_BETWEEN_COMMITS_S = 0.025
_NO_BATCH = 0  # for an announcement that waits only for those ahead of it


class _Announcement(NamedTuple):
    batch: int  # it waits until this one is written
    send: Callable[[], None]


class CommitQueue:
    """The `Publisher` of a server that keeps its data in SQLite."""

    def __init__(self, store: SqliteStore, announce: Callable[[News], None]) -> None:
        self.problem: str | None = None
        self._store = store
        self._announce = announce
        self._unsaved: dict[str, Save] = {}  # by room
        self._being_written: dict[str, Save] = {}  # by room
        self._waiting: dict[str, deque[_Announcement]] = {}  # by room
        self._next_batch = 1
        self._began_at = 0.0  # when the latest commit began
        self._writer: asyncio.Task[None] | None = None
        self._retry: asyncio.TimerHandle | None = None

    def publish(self, news: News, save: Save | None = None) -> None:
        if save:
            self._keep(save)
            self._write_soon()
        urgent = save is not None and save.urgent and not self.problem
        if isinstance(news, Bulletin) and (urgent or news.room in self._waiting):
            batch = self._next_batch if urgent else _NO_BATCH
            queue = self._waiting.setdefault(news.room, deque())
            queue.append(_Announcement(batch, partial(self._announce, news)))
        else:
            self._announce(news)

    async def announced(self, room: str) -> bool:
        if room in self._waiting:
            released = asyncio.Event()
            self._waiting[room].append(_Announcement(_NO_BATCH, released.set))
            await released.wait()
        return True

    async def flush(self) -> None:
        """Return when every save has been tried."""
        self._write_soon()
        while self._writer:
            await self._writer
        if self._retry:
            self._retry.cancel()

    def unsaved(self) -> list[Record]:
        if not self.problem:
            return []
        return [record for save in self._saves() for record in save.records]

    async def close(self) -> None:
        """Make the last saves. If that fails, print what they hold and raise MistakeError."""
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.shield(self.flush()), _LAST_TRY_S)
        lost = self._saves()
        if not lost:
            return
        for save in lost:
            for record in save.records:
                _print_as_json(record)
            if save.crowns:
                _print_as_json({"room": save.room, "all_time_crowns": save.crowns})
        raise MistakeError(
            f"The server has stopped, and {self.problem}. Any results and crowns that were "
            "not saved are printed above: keep them."
        )

    def _saves(self) -> list[Save]:
        return [*self._being_written.values(), *self._unsaved.values()]

    def _keep(self, save: Save) -> None:
        if save.room in self._unsaved:
            self._unsaved[save.room].absorb(save)
        else:
            self._unsaved[save.room] = save

    def _write_soon(self) -> None:
        if self._unsaved and not self._writer:
            self._writer = asyncio.create_task(self._write())

    async def _write(self) -> None:
        await asyncio.sleep(self._began_at + _BETWEEN_COMMITS_S - time.monotonic())
        self._began_at = time.monotonic()
        if self._retry:
            self._retry.cancel()

        batch = self._next_batch
        self._next_batch += 1
        self._being_written = self._unsaved
        self._unsaved = {}

        loop = asyncio.get_running_loop()
        too_slow = loop.call_later(PATIENCE_S, self._fail, "the disk is not answering")
        try:
            await self._store.commit(self._being_written.values())
        except Exception as error:
            if not isinstance(error, StorageError):
                log.exception("a fault while saving")
            self._retry_later()
            self._fail(str(error) or type(error).__name__)
        else:
            self._succeed(batch)
        finally:
            self._being_written = {}
            too_slow.cancel()

    def _retry_later(self) -> None:
        """Put the failed batch back, ahead of the saves that have come since."""
        newer = self._unsaved
        self._unsaved = self._being_written
        for save in newer.values():
            self._keep(save)
        self._writer = None
        self._retry = asyncio.get_running_loop().call_later(_RETRY_S, self._write_soon)

    def _succeed(self, batch: int) -> None:
        if self.problem:
            log.info("Scores are being saved again.")
        self.problem = None
        self._writer = None
        self._write_soon()
        self._release(batch)

    def _fail(self, reason: str) -> None:
        if not self.problem:
            log.error("Scores are not being saved: %s. Play goes on.", reason)
        self.problem = f"scores are not being saved: {reason}"
        self._release(self._next_batch)

    def _release(self, batch: int) -> None:
        """Send every announcement that waits for nothing later than this batch."""
        for room, queue in list(self._waiting.items()):
            while queue and queue[0].batch <= batch:
                queue.popleft().send()
            if not queue:
                del self._waiting[room]


def _print_as_json(value: object) -> None:
    print(json.dumps(msgspec.to_builtins(value)), file=sys.stderr, flush=True)
