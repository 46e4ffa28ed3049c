"""Tasks that cannot fail in silence."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine

log = logging.getLogger(__name__)

RESTART_S = 0.5


async def keep_running(name: str, job: Callable[[], Awaitable[None]]) -> None:
    """Run a job until it returns. Whenever it raises, log that and start it again."""
    while True:
        try:
            return await job()
        except Exception:
            log.exception("%s has failed, and is starting again", name)
        await asyncio.sleep(RESTART_S)


class Tasks:
    """A set of tasks holds on to each while it runs, and logs any that fails."""

    def __init__(self) -> None:
        self._running: set[asyncio.Task[None]] = set()

    def start(self, name: str, work: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(work, name=name)
        self._running.add(task)
        task.add_done_callback(self._end)

    async def wait(self) -> None:
        await asyncio.gather(*self._running, return_exceptions=True)

    def abandon(self) -> None:
        """Cancel every task, without waiting for it to end."""
        for task in self._running:
            task.cancel()

    async def cancel(self) -> None:
        self.abandon()
        await self.wait()

    def _end(self, task: asyncio.Task[None]) -> None:
        self._running.remove(task)
        if task.cancelled():
            return
        if error := task.exception():
            log.error("%s has failed", task.get_name(), exc_info=error)
