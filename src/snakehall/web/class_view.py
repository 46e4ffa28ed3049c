"""The host looks at a contest's class, and gives it a class list."""

import asyncio
from typing import Annotated, Any

from msgspec import Meta, Struct, field
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from ..members.locks import digest_of
from ..mistakes import MistakeError
from ..runtime.messages import (
    CopyClassList,
    Done,
    Failure,
    GiveClassList,
    LinkPupil,
    Question,
    ReadClass,
    ReadPupilsWork,
    RenewSlips,
    Seen,
)
from ..sheets.questions import QuestionError
from ..sheets.sheet import MOST_PUPILS, read_sheet
from .bodies import json_response, read_fields
from .new_secrets import make_secret
from .room_requests import ask, gateway_of

_MOST_LIST_BYTES = 6_000_000
_Answers = Annotated[dict[str, str], Meta(extra={"expected": "a map from questions to choices"})]


class _ClassList(Struct, frozen=True):
    list: str | None = None
    same_as: str | None = None
    preview: bool = False
    answers: _Answers = field(default_factory=dict)


class _Link(Struct, frozen=True):
    name: str = ""
    to: str = ""


async def list_class(request: Request) -> Response:
    seen = await ask(gateway_of(request), ReadClass(request.path_params["room"]), Seen)
    return json_response(seen.state)


async def pupils_code(request: Request) -> Response:
    read = ReadPupilsWork(request.path_params["room"], request.query_params.get("name", ""))
    return json_response((await ask(gateway_of(request), read, Seen)).state)


async def give_class_list(request: Request) -> Response:
    gateway = gateway_of(request)
    room = request.path_params["room"]
    body = await read_fields(request, _ClassList(), _MOST_LIST_BYTES)
    if body.same_as is not None and body.list is None:
        copied = await ask(gateway, CopyClassList(room, body.same_as, body.preview), Seen)
        return json_response(copied.state)
    if body.list is None or body.same_as is not None:
        raise MistakeError('The request needs either "list" or "same_as".')

    sheet = await asyncio.to_thread(read_sheet, body.list, body.answers)
    secrets, digests = await asyncio.to_thread(_make_secrets, len(sheet.pupils))
    give = GiveClassList(room, sheet.pupils, digests, body.list, body.answers, body.preview)
    reply = await gateway.backplane.request(give)
    if isinstance(reply, Question):
        raise QuestionError(reply.key, reply.text, reply.choices)
    if isinstance(reply, Failure):
        raise HTTPException(reply.status, reply.reason)
    assert isinstance(reply, Seen)
    return json_response(reply.state) if body.preview else _with_secrets(reply.state, secrets)


async def link_pupil(request: Request) -> Response:
    body = await read_fields(request, _Link())
    await ask(gateway_of(request), LinkPupil(request.path_params["room"], body.to, body.name), Done)
    return json_response({})


async def renew_slips(request: Request) -> Response:
    secrets, digests = await asyncio.to_thread(_make_secrets, MOST_PUPILS)
    renewed = await ask(gateway_of(request), RenewSlips(request.path_params["room"], digests), Seen)
    return _with_secrets(renewed.state, secrets)


def _make_secrets(count: int) -> tuple[list[str], list[str]]:
    """Return secrets, which go no further than this process, and their digests."""
    secrets = [make_secret() for _ in range(count)]
    return secrets, list(map(digest_of, secrets))


def _with_secrets(answer: dict[str, Any], secrets: list[str]) -> Response:
    for row, secret in zip(answer["class"], secrets, strict=False):
        if row["new"]:
            row["secret"] = secret
    return json_response(answer)
