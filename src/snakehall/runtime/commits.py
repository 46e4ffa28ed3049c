"""Commit, then announce: a crown or a result goes out only once SQLite has it."""

import asyncio
import json
import logging
import sys
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import msgspec

from ..mistakes import MistakeError
from ..storage.sqlite import SqliteStore
from ..storage.store import Record, Save, StorageError
from .messages import Bulletin, News

log = logging.getLogger(__name__)

# A disk that is slower than this counts as failing, and play goes on without it.
PATIENCE_S = 2
_RETRY_S = 1
_LAST_TRY_S = 4
# When results pour in, commits are this far apart, so that each takes many.
_BETWEEN_COMMITS_S = 0.025


class CommitQueue:
    """Saves are written in batches, one transaction each, numbered from 1."""

    def __init__(self, store: SqliteStore, announce: Callable[[News], None]) -> None:
        self.problem: str | None = None
        self._store = store
        self._announce = announce
        self._unsaved: dict[str, Save] = {}
        self._being_written: dict[str, Save] = {}
        self._next_batch = 1
        self._began_at = 0.0
        # Each room's announcements, with the batch that each waits for.
        self._waiting: dict[str, deque[tuple[int, Callable[[], None]]]] = {}
        self._writer: asyncio.Task[None] | None = None
        self._retry: asyncio.TimerHandle | None = None

    def publish(self, news: News, save: Save | None = None) -> None:
        if save:
            self._keep(save)
            self._write_soon()
        urgent = save is not None and save.urgent and not self.problem
        if isinstance(news, Bulletin) and (urgent or news.room in self._waiting):
            waiting = self._waiting.setdefault(news.room, deque())
            waiting.append((self._next_batch if urgent else 0, partial(self._announce, news)))
        else:
            self._announce(news)

    async def announced(self, room: str) -> bool:
        if room in self._waiting:
            released = asyncio.Event()
            self._waiting[room].append((0, released.set))
            await released.wait()
        return True

    async def flush(self) -> None:
        """Returns when everything has been tried."""
        self._write_soon()
        while self._writer:
            await self._writer
        if self._retry:
            self._retry.cancel()

    def unsaved(self) -> list[Record]:
        return [record for save in self._saves() for record in save.records] if self.problem else []

    async def close(self) -> None:
        """Raises MistakeError if the last saves cannot be made, after printing what they hold."""
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.shield(self.flush()), _LAST_TRY_S)
        for save in (saves := self._saves()):
            crowns = [{"room": save.room, "all_time_crowns": save.crowns}] if save.crowns else []
            for unsaved in *save.records, *crowns:
                print(json.dumps(msgspec.to_builtins(unsaved)), file=sys.stderr, flush=True)
        if saves:
            raise MistakeError(
                f"The server has stopped, and {self.problem}. Any results and crowns that were "
                "not saved are printed above: keep them."
            )

    def _saves(self) -> list[Save]:
        return [*self._being_written.values(), *self._unsaved.values()]

    def _keep(self, save: Save) -> None:
        if self._unsaved.setdefault(save.room, save) is not save:
            self._unsaved[save.room].absorb(save)

    def _write_soon(self) -> None:
        if self._unsaved and not self._writer:
            self._writer = asyncio.create_task(self._write())

    async def _write(self) -> None:
        await asyncio.sleep(self._began_at + _BETWEEN_COMMITS_S - time.monotonic())
        self._began_at = time.monotonic()
        if self._retry:
            self._retry.cancel()
        saves = self._being_written = self._unsaved
        self._unsaved = {}
        batch, self._next_batch = self._next_batch, self._next_batch + 1
        too_slow = asyncio.get_running_loop().call_later(
            PATIENCE_S, self._fail, "the disk is not answering"
        )
        try:
            await self._store.commit(saves.values())
        except Exception as error:
            if not isinstance(error, StorageError):
                log.exception("a fault while saving")
            later, self._unsaved = self._unsaved, saves
            for save in later.values():
                self._keep(save)
            self._writer = None
            self._retry = asyncio.get_running_loop().call_later(_RETRY_S, self._write_soon)
            self._fail(str(error) or type(error).__name__)
        else:
            if self.problem:
                log.info("Scores are being saved again.")
            self.problem = self._writer = None
            self._write_soon()
            self._release(batch)
        finally:
            self._being_written = {}
            too_slow.cancel()

    def _fail(self, reason: str) -> None:
        if not self.problem:
            log.error("Scores are not being saved: %s. Play goes on.", reason)
        self.problem = f"scores are not being saved: {reason}"
        self._release(self._next_batch)

    def _release(self, batch: int) -> None:
        for room, queue in list(self._waiting.items()):
            while queue and queue[0][0] <= batch:
                queue.popleft()[1]()
            if not queue:
                del self._waiting[room]
