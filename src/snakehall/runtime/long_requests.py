"""Requests that outlast any call between processes. The asker comes back for the reply."""

import asyncio
from collections.abc import Callable, Coroutine

from .messages import LongRequest, NotYet, Reply, Request

_HELD_S = 1  # the longest that one asking waits
_REPLY_KEPT_S = 60


class LongRequests:
    def __init__(self, answer: Callable[[Request], Coroutine[None, None, Reply]]) -> None:
        self._answer = answer
        self._begun: dict[str, asyncio.Task[Reply]] = {}

    async def answer(self, asking: LongRequest) -> Reply:
        if asking.id not in self._begun:
            if asking.request is None:
                return NotYet(is_known=False)
            self._begin(asking.id, asking.request)
        task = self._begun[asking.id]
        await asyncio.wait([task], timeout=_HELD_S)
        return task.result() if task.done() else NotYet(is_known=True)

    def _begin(self, id: str, request: Request) -> None:
        loop = asyncio.get_running_loop()
        task = loop.create_task(self._answer(request))
        task.add_done_callback(lambda _: loop.call_later(_REPLY_KEPT_S, self._begun.pop, id))
        self._begun[id] = task
