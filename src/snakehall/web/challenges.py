"""The challenges: their list, trying one, and how many have passed each."""

from functools import cache

import msgspec
from markdown_it import MarkdownIt
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ..challenges.task import PAGES_SEED
from ..challenges.trials import open_trial, state_of
from ..course.challenges import Challenge, challenges
from ..runtime.messages import (
    CountPasses,
    Done,
    Failure,
    NoteTrouble,
    ReadPasses,
    Seen,
    TryChallenge,
)
from ..wording.quoting import quote
from ..wording.suggestions import suggest
from .admin import has_token
from .bodies import MAX_BODY_BYTES, json_response, read_fields
from .lanes import give_up_turn
from .pages import page
from .room_requests import address_of, ask, ask_patiently, find_kind, gateway_of
from .saved_code import checked_code, find_owner
from .signing_in import Credentials
from .site import site_of


class _Try(Credentials, frozen=True):
    code: str | None = None
    passed: bool = False


class _Trouble(Credentials, frozen=True):
    error: str = ""
    challenge: str = ""


@cache
def as_the_page_shows_them() -> list[dict[str, object]]:
    """Return each challenge's words as HTML, with its task and its picture, and no solution."""
    markdown = MarkdownIt("commonmark", {"html": False})
    return [
        {
            "id": each.id,
            "title": each.title,
            "goal": each.goal,
            "python": markdown.render(each.python),
            "hints": [markdown.renderInline(hint) for hint in each.hints],
            "task": msgspec.to_builtins(each.task),
            "picture": state_of(open_trial(each.task, PAGES_SEED, 0, move_ms=0).positions[0]),
        }
        for each in challenges().values()
    ]


async def list_challenges(request: Request) -> Response:
    keys = ["id", "title", "goal", *(["solution"] if has_token(request) else [])]
    rows = [{key: getattr(each, key) for key in keys} for each in challenges().values()]
    return json_response({"challenges": rows})


async def try_challenge(request: Request) -> Response:
    gateway = gateway_of(request)
    id = _find_challenge(request.path_params["id"]).id
    body = await read_fields(request, _Try(), MAX_BODY_BYTES)
    asked_at = gateway.clock.calendar()
    code = checked_code(body.code)
    owner = await find_owner(request, body, to_save=True)
    await give_up_turn(request)
    who = request.path_params["room"], owner.id_here, address_of(request)
    reply = await ask_patiently(gateway, TryChallenge(*who, id, code, body.passed, asked_at))
    if isinstance(reply, Failure):
        raise HTTPException(reply.status, reply.reason)
    assert isinstance(reply, Seen)
    return json_response(reply.state)


async def own_passes(request: Request) -> Response:
    owner = await find_owner(request, await read_fields(request, Credentials()), to_save=False)
    is_checked = (await ask(gateway_of(request), ReadPasses(owner.lockers), Seen)).state
    passed = [id for id in challenges() if id in is_checked]
    unchecked = [id for id in passed if not is_checked[id]]
    return json_response({"name": owner.name, "challenges": passed, "unchecked": unchecked})


async def note_trouble(request: Request) -> Response:
    body = await read_fields(request, _Trouble())
    if body.challenge:
        _find_challenge(body.challenge)
    owner = await find_owner(request, body, to_save=False)
    trouble = NoteTrouble(request.path_params["room"], owner.id_here, body.error, body.challenge)
    await ask(gateway_of(request), trouble, Done)
    return json_response({"name": owner.name})


async def count_passes(request: Request) -> Response:
    counts = await ask(gateway_of(request), CountPasses(await _find_contest(request)), Seen)
    return json_response({"passed": counts.state})


async def projector_page(request: Request) -> Response:
    room = await _find_contest(request)
    url = site_of(request).url_for(request)
    return page(request, "challenges-watch", room=room, url=url, challenges=challenges().values())


async def _find_contest(request: Request) -> str:
    room: str = request.path_params["room"]
    if not (await find_kind(gateway_of(request), room)).has_lockers:
        raise HTTPException(404, f"The room {room} has no challenges. Only a contest does.")
    return room


def _find_challenge(id: str) -> Challenge:
    if id not in challenges():
        raise HTTPException(404, f"There is no challenge {quote(id)}. {suggest(id, challenges())}")
    return challenges()[id]


ROUTES = [
    Route("/api/challenges", list_challenges),
    Route("/api/rooms/{room}/challenges", count_passes),
    Route("/api/rooms/{room}/challenges/{id}", try_challenge, methods=["POST"]),
    Route("/api/rooms/{room}/brains/passes", own_passes, methods=["POST"]),
    Route("/api/rooms/{room}/brains/trouble", note_trouble, methods=["POST"]),
    Route("/watch/{room}/challenges", projector_page),
]
