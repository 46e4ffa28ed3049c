"""A pupil saves her code under her name, and opens it again. The server never runs it."""

from msgspec import Struct
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ..mistakes import MistakeError
from ..rooms.locks import hash_secret
from ..runtime.messages import Owner, ReadLocker, SaveCode, SignIn, Versions
from ..storage.lockers import MAX_CODE_BYTES, Version
from ..storage.store import iso_time
from .bodies import MAX_BODY_BYTES, json_response, read_fields
from .room_requests import address_of, ask, find_kind, gateway_of

_CONFLICT = "Other code has been saved under this name since this was opened, so this was not."


class _Claim(Struct, frozen=True):
    name: str = ""
    secret: str = ""


class _Save(_Claim, frozen=True):
    code: str | None = None
    base: int | None = None  # the version that it was edited from


async def save_code(request: Request) -> Response:
    body = await read_fields(request, _Save(), MAX_BODY_BYTES)
    if body.code is None:
        raise MistakeError('The request needs "code".')
    if len(body.code.encode()) > MAX_CODE_BYTES:
        raise HTTPException(413, f"This code is over the limit of {MAX_CODE_BYTES:,} bytes.")
    # An edit takes no name: it comes from a page that has not heard of a rename or a release.
    owner = await _sign_in(request, body, to_save=not body.base)
    if not owner.locker:
        raise HTTPException(404, "The code that this was edited from is no longer under this name.")
    save = SaveCode(request.path_params["room"], owner, body.code, body.base)
    (newest,) = (await ask(gateway_of(request), save, Versions)).oldest_first
    if newest.code != body.code:
        return json_response({"error": _CONFLICT, **_describe(newest)}, 409)
    saved_at = iso_time(newest.saved_at)
    return json_response(
        {"name": owner.name, "locker": owner.locker, "version": newest.number, "saved_at": saved_at}
    )


async def open_code(request: Request) -> Response:
    owner = await _sign_in(request, await read_fields(request, _Claim()), to_save=False)
    read = ReadLocker(request.path_params["room"], owner.locker)
    versions = (await ask(gateway_of(request), read, Versions)).oldest_first
    if not versions:
        problem = "Nothing has been saved under this name yet."
        return json_response({"error": problem, "name": owner.name}, 404)
    newest, *earlier = [_describe(version) for version in reversed(versions)]
    return json_response({"name": owner.name, "locker": owner.locker, **newest, "earlier": earlier})


async def _sign_in(request: Request, claim: _Claim, to_save: bool) -> Owner:
    gateway = gateway_of(request)
    room = request.path_params["room"]
    if not (await find_kind(gateway, room)).has_lockers:
        raise HTTPException(404, f"The room {room} keeps no code. Only a contest does.")
    if not claim.secret:
        raise HTTPException(403, 'The request needs the "secret" of its name.')
    address = address_of(request)
    if address in gateway.directory.blocked:
        raise HTTPException(403, "The host has blocked this address.")
    secret = hash_secret(claim.name, claim.secret)
    return await ask(gateway, SignIn(room, claim.name, secret, address, to_save), Owner)


def _describe(version: Version) -> dict[str, object]:
    return {"code": version.code, "version": version.number, "saved_at": iso_time(version.saved_at)}


ROUTES = [
    Route("/api/rooms/{room}/brains/save", save_code, methods=["POST"]),
    Route("/api/rooms/{room}/brains/open", open_code, methods=["POST"]),
]
