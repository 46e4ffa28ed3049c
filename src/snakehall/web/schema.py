"""The JSON Schema of the native protocol's messages."""

from functools import cache
from typing import Any

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ..protocols import native
from ..rooms.kinds import KINDS
from .bodies import json_response

# Other people's schemas may refer to these names.
_ALIASES = {
    "RespawnMessage": "Respawn",
    "ClickMessage": "Click",
    "AgainMessage": "Again",
    "BotMessage": "AskForBot",
}


@cache
def native_schema() -> dict[str, Any]:
    rules = [kind.rules for kind in KINDS]
    (client, server, *_), definitions = msgspec.json.schema_components(
        [native.ClientMessage, native.ServerMessage, *rules],
        schema_hook=lambda family: {"anyOf": [_reference(each.__name__) for each in rules]},
    )
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"Snakehall's native protocol, version {native.VERSION}",
        "anyOf": [_reference("ClientMessage"), _reference("ServerMessage")],
        "$defs": {
            "ClientMessage": client,
            "ServerMessage": server,
            **definitions,
            **{alias: _reference(name) for alias, name in _ALIASES.items()},
        },
    }


def _reference(name: str) -> dict[str, str]:
    return {"$ref": f"#/$defs/{name}"}


async def schema(request: Request) -> Response:
    return json_response(native_schema())


ROUTES = [Route("/api/schema.json", schema)]
