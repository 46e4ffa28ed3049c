"""Requests and their replies, between processes."""

import asyncio
import itertools
from collections.abc import Awaitable, Callable
from contextlib import suppress

from msgspec import Struct

from ..runtime.messages import Failure, Reply, Request
from ..tasks import Tasks
from .surveys import GatewayReport, Survey

REQUEST_TIMEOUT_S = 10
SURVEY_TIMEOUT_S = 2


class Ask(Struct, frozen=True, tag=True):
    id: int
    asker: str
    question: Request | Survey


class Answer(Struct, frozen=True, tag=True):
    id: int
    reply: Reply | list[GatewayReport]


class Calls:
    def __init__(self, name: str) -> None:
        self._name = name
        self._ids = itertools.count()
        self._open: dict[int, asyncio.Queue[Reply | list[GatewayReport]]] = {}
        self._answering = Tasks()

    async def request(
        self, request: Request, send: Callable[[Ask], object], timeout_s: float = REQUEST_TIMEOUT_S
    ) -> Reply:
        for reply in await self._call(request, send, 1, timeout_s):
            if not isinstance(reply, list):
                return reply
        return Failure(503, "the process that runs the room did not answer")

    async def survey(
        self,
        survey: Survey,
        send: Callable[[Ask], object],
        answers: int,
        timeout_s: float = SURVEY_TIMEOUT_S,
    ) -> list[GatewayReport]:
        """A gateway that does not answer in time is left out."""
        replies = await self._call(survey, send, answers, timeout_s)
        return [report for reply in replies if isinstance(reply, list) for report in reply]

    def receive(self, answer: Answer) -> None:
        if queue := self._open.get(answer.id):
            queue.put_nowait(answer.reply)

    def fail_all(self, failure: Failure) -> None:
        for queue in self._open.values():
            queue.put_nowait(failure)

    def answer(
        self,
        ask: Ask,
        reply: Awaitable[Reply | list[GatewayReport]],
        send: Callable[[Answer], object],
    ) -> None:
        async def work() -> None:
            send(Answer(ask.id, await reply))

        self._answering.start("answering another process", work())

    async def _call(
        self,
        question: Request | Survey,
        send: Callable[[Ask], object],
        answers: int,
        timeout_s: float,
    ) -> list[Reply | list[GatewayReport]]:
        id, replies = next(self._ids), []
        queue = self._open[id] = asyncio.Queue()
        try:
            send(Ask(id, self._name, question))
            with suppress(TimeoutError):
                async with asyncio.timeout(timeout_s):
                    for _ in range(answers):
                        replies.append(await queue.get())
        finally:
            del self._open[id]
        return replies
