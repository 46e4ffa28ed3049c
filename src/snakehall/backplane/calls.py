"""Requests and their replies, between processes.

The asker sends an `Ask` with an id of its own, and waits for the `Answer`s that bear that id. How
they travel is the backplane's business, so each method is given the function that sends them.
"""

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

Question = Request | Survey
# A request gets a reply. A survey gets the reports of one or more gateways.
Response = Reply | list[GatewayReport]


class Ask(Struct, frozen=True, tag=True):
    id: int
    asker: str
    question: Question


class Answer(Struct, frozen=True, tag=True):
    id: int
    reply: Response


class Calls:
    """One process's calls: those that it waits on, and those that it is answering."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._ids = itertools.count()
        self._waiting: dict[int, asyncio.Queue[Response]] = {}
        self._answering = Tasks()

    async def request(
        self, request: Request, send: Callable[[Ask], object], timeout_s: float = REQUEST_TIMEOUT_S
    ) -> Reply:
        """Ask one process, and return its reply, or a failure if none comes in time."""
        responses = await self._call(request, send, answers=1, timeout_s=timeout_s)
        if not responses or isinstance(responses[0], list):
            return Failure(503, "the process that runs the room did not answer")
        return responses[0]

    async def survey(
        self,
        survey: Survey,
        send: Callable[[Ask], object],
        answers: int,
        timeout_s: float = SURVEY_TIMEOUT_S,
    ) -> list[GatewayReport]:
        """Gather the reports in `answers` answers. A gateway that is too late is left out."""
        reports = []
        for response in await self._call(survey, send, answers, timeout_s):
            if isinstance(response, list):
                reports += response
        return reports

    def receive(self, answer: Answer) -> None:
        """Hand an answer to the call that waits for it. A late one is dropped."""
        if queue := self._waiting.get(answer.id):
            queue.put_nowait(answer.reply)

    def fail_all(self, failure: Failure) -> None:
        for queue in self._waiting.values():
            queue.put_nowait(failure)

    def answer(
        self,
        ask: Ask,
        reply: Awaitable[Response],
        send: Callable[[Answer], object],
    ) -> None:
        """Work out the reply to another process in the background, and then send it."""

        async def work() -> None:
            send(Answer(ask.id, await reply))

        self._answering.start("answering another process", work())

    async def _call(
        self, question: Question, send: Callable[[Ask], object], answers: int, timeout_s: float
    ) -> list[Response]:
        """Ask a question, and return the responses once all have come or the time is up."""
        call_id = next(self._ids)
        queue: asyncio.Queue[Response] = asyncio.Queue()
        self._waiting[call_id] = queue
        responses = []
        try:
            send(Ask(call_id, self._name, question))
            with suppress(TimeoutError):
                async with asyncio.timeout(timeout_s):
                    for _ in range(answers):
                        responses.append(await queue.get())
        finally:
            del self._waiting[call_id]
        return responses
