"""The host's search for a name, and removing or restoring it."""

import asyncio

from msgspec import Struct
from starlette.requests import Request
from starlette.responses import Response

from ..gateway.gateway import Gateway
from ..members.names import MAX_LENGTH
from ..mistakes import MistakeError
from ..names import name_key
from ..runtime.messages import Done, Names, RemoveName, SearchRoom, SearchStore
from ..runtime.name_search import names_like
from .bodies import NameBody, json_response, read_fields
from .room_requests import ask, gateway_of

# Longer than a name may be, since the host may paste one that has not been tidied.
_MAX_TYPED_NAME = 4 * MAX_LENGTH


class _Findings(Struct, frozen=True):
    found: bool  # whether exactly this name is in use or on show
    removed: bool  # whether it had been removed already, in which case it is not found
    similar: list[str]  # the other names that contain it, whatever their capitals


async def search_names(request: Request) -> Response:
    key = _key_of(request.query_params.get("like", ""), example="?like=ana")
    return json_response(await _search(gateway_of(request), key))


async def remove_name(request: Request) -> Response:
    """Remove a name, even one that nobody has yet, and tell what was there to remove."""
    gateway = gateway_of(request)
    key = await _key_in_body(request)
    findings = await _search(gateway, key)  # first, since the removal takes the name's seats
    await ask(gateway, RemoveName(key, removed=True), Done)
    return json_response(findings)


async def restore_name(request: Request) -> Response:
    key = await _key_in_body(request)
    await ask(gateway_of(request), RemoveName(key, removed=False), Done)
    return json_response({})


async def _key_in_body(request: Request) -> str:
    body = await read_fields(request, NameBody())
    return _key_of(body.name, example='{"name": "ana"}')


def _key_of(typed: str, example: str) -> str:
    if len(typed) > _MAX_TYPED_NAME or not name_key(typed):
        raise MistakeError(f"The request needs a player's name, as in {example}.")
    return name_key(typed)


async def _search(gateway: Gateway, key: str) -> _Findings:
    """Search the store, and every room except any that is broken or is closing."""
    stored = await ask(gateway, SearchStore(key), Names)
    requests = [
        gateway.backplane.request(SearchRoom(room, key)) for room in gateway.directory.rooms
    ]
    keys = set(stored.keys)
    for reply in await asyncio.gather(*requests):
        if isinstance(reply, Names):
            keys.update(reply.keys)
    removed = gateway.directory.removed
    similar = names_like(key, keys - {key}, removed)
    return _Findings(found=key in keys, removed=key in removed, similar=similar)
