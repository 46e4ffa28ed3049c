"""A pupil saves her code under her name, and opens it again."""

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ..mistakes import MistakeError
from ..runtime.messages import (
    NewestCode,
    OpenLocker,
    Owner,
    ReadLocker,
    ReadNewest,
    SaveCode,
    Versions,
)
from ..storage.lockers import MAX_CODE_BYTES, Version
from ..storage.store import iso_time
from .bodies import MAX_BODY_BYTES, json_response, read_fields
from .room_requests import ask, find_kind, gateway_of
from .signing_in import Credentials, claimant_of

_CONFLICT = "Other code has been saved under this name since this was opened, so this was not."


class _Save(Credentials, frozen=True):
    code: str | None = None
    base: int | None = None  # the version that it was edited from
    keep_base: bool = False  # then this is a version of its own, however small the change is


async def save_code(request: Request) -> Response:
    room = request.path_params["room"]
    body = await read_fields(request, _Save(), MAX_BODY_BYTES)
    code = checked_code(body.code)
    # An edit takes no name: it may come from a page that has not heard that its name was freed.
    owner = await find_owner(request, body, to_save=not body.base)
    if room not in owner.lockers:
        raise HTTPException(404, "The code that this was edited from is no longer under this name.")
    save = SaveCode(
        room, owner.lockers[room], owner.name, code, body.base, body.keep_base, owner.deadline
    )
    (newest,) = (await ask(gateway_of(request), save, Versions)).oldest_first
    if newest.code != code:
        return json_response({"error": _CONFLICT, **_describe(newest)}, 409)
    saved = {"version": newest.number, "saved_at": iso_time(newest.saved_at)}
    return json_response(_introduce(owner, room) | saved)


async def open_code(request: Request) -> Response:
    """Answer with her code for this contest. In one that is new to her, that is her newest."""
    gateway = gateway_of(request)
    room = request.path_params["room"]
    owner = await find_owner(request, await read_fields(request, Credentials()), to_save=False)
    answer = _introduce(owner, room)
    read = ReadLocker(room, owner.lockers.get(room, ""))
    if versions := (await ask(gateway, read, Versions)).oldest_first:
        newest, *earlier = [_describe(version) for version in reversed(versions)]
        return json_response(answer | newest | {"earlier": earlier})
    for other_room, version in (await ask(gateway, ReadNewest(owner.lockers), NewestCode)).found:
        copy = {"version": 0, "earlier": [], "copied_from": other_room}
        return json_response(answer | _describe(version) | copy)
    return json_response(answer | {"error": "Nothing has been saved under this name yet."}, 404)


def checked_code(code: str | None) -> str:
    if code is None:
        raise MistakeError('The request needs "code".')
    if len(code.encode()) > MAX_CODE_BYTES:
        raise HTTPException(413, f"This code is over the limit of {MAX_CODE_BYTES:,} bytes.")
    return code


async def find_owner(request: Request, body: Credentials, to_save: bool) -> Owner:
    gateway = gateway_of(request)
    room = request.path_params["room"]
    if room in gateway.directory.shelved:
        raise HTTPException(
            503, f"The contest {room} is closed. Your code is safe until it reopens."
        )
    if not (await find_kind(gateway, room)).has_lockers:
        raise HTTPException(404, f"The room {room} keeps no code. Only a contest does.")
    return await ask(gateway, OpenLocker(room, claimant_of(request, body), to_save), Owner)


def _introduce(owner: Owner, room: str) -> dict[str, object]:
    return {"member": owner.member, "name": owner.name, "locker": owner.lockers.get(room, "")}


def _describe(version: Version) -> dict[str, object]:
    return {"code": version.code, "version": version.number, "saved_at": iso_time(version.saved_at)}


ROUTES = [
    Route("/api/rooms/{room}/brains/save", save_code, methods=["POST"]),
    Route("/api/rooms/{room}/brains/open", open_code, methods=["POST"]),
]
