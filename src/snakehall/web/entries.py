"""A pupil hands a brain in to a contest, looks at how it is doing, or withdraws it."""

import re
from typing import Annotated

from msgspec import Meta, field
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ..mistakes import MistakeError
from ..players.limits import MOST_ENTRY_BYTES, MOST_ENTRY_FILES
from ..players.python_brain import HOME, USUAL_MAIN
from ..runtime.messages import Failure, HandIn, ReadEntry, Seen, Withdraw
from ..wording.quoting import quote
from .bodies import MAX_ENTRY_BODY_BYTES, json_response, read_fields
from .lanes import give_up_turn
from .room_requests import address_of, ask, ask_patiently, gateway_of
from .saved_code import checked_code, find_owner
from .signing_in import Credentials

_LONGEST_PATH = 200
# A path may start one folder up. No part of it could lead anywhere else, on any system.
_PATH = re.compile(r"(\.\./)?((?![. ]*(/|\Z))[^/\\:\x00-\x1f]+(/|\Z))+")
_POSES_AS_ANOTHER = re.compile(r"(?i)_assignsubmission_|^\.\./brain\.py$")
_Files = Annotated[dict[str, bytes], Meta(extra={"expected": "a map from paths to base64"})]


class _Enter(Credentials, frozen=True):
    code: str | None = None
    files: _Files = field(default_factory=dict)


async def enter(request: Request) -> Response:
    body = await read_fields(request, _Enter(), MAX_ENTRY_BODY_BYTES)
    asked_at = gateway_of(request).clock.calendar()
    files = _gather_files(body)
    owner = await find_owner(request, body, to_save=True)
    await give_up_turn(request)
    hand_in = HandIn(
        request.path_params["room"], owner.id_here, address_of(request), files, asked_at
    )
    reply = await ask_patiently(gateway_of(request), hand_in)
    if isinstance(reply, Failure):
        return json_response({"error": reply.reason, "line": reply.line}, reply.status)
    assert isinstance(reply, Seen)
    return json_response(reply.state)


async def withdraw(request: Request) -> Response:
    return await _ask_about_own_entry(request, Withdraw)


async def own_entry(request: Request) -> Response:
    return await _ask_about_own_entry(request, ReadEntry)


async def _ask_about_own_entry(request: Request, kind: type[Withdraw | ReadEntry]) -> Response:
    owner = await find_owner(request, await read_fields(request, Credentials()), to_save=False)
    seen = await ask(gateway_of(request), kind(request.path_params["room"], owner.id_here), Seen)
    return json_response(seen.state)


def _gather_files(body: _Enter) -> dict[str, bytes]:
    """Return the files under the paths that a PythonBrain has for them."""
    if len(body.files) > MOST_ENTRY_FILES:
        raise HTTPException(413, f"An entry may have {MOST_ENTRY_FILES:,} files at most.")
    files = {}
    for path, content in body.files.items():
        if len(path) > _LONGEST_PATH or not _PATH.fullmatch(path):
            raise MistakeError(
                f"{quote(path)} is no path for a file of an entry. Give it from the folder of "
                f'brain.py, such as "data/book.txt", in up to {_LONGEST_PATH} characters.'
            )
        if _POSES_AS_ANOTHER.search(path):
            raise MistakeError(f"Rename {quote(path)}. Marking would take it for another brain.")
        files[path.removeprefix("../") if path.startswith("../") else HOME + path] = content
    files[HOME + USUAL_MAIN] = checked_code(body.code).encode()
    if sum(map(len, files.values())) > MOST_ENTRY_BYTES:
        raise HTTPException(413, f"This entry is over the limit of {MOST_ENTRY_BYTES:,} bytes.")
    return files


ROUTES = [
    Route("/api/rooms/{room}/brains/enter", enter, methods=["POST"]),
    Route("/api/rooms/{room}/brains/withdraw", withdraw, methods=["POST"]),
    Route("/api/rooms/{room}/brains/entry", own_entry, methods=["POST"]),
]
