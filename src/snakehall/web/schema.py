"""The JSON Schema of the native protocol's messages."""

from functools import cache
from typing import Any

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ..protocols import native
from .bodies import json_response


@cache
def native_schema() -> dict[str, Any]:
    (client, server), definitions = msgspec.json.schema_components(
        [native.ClientMessage, native.ServerMessage]
    )
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"Snakehall's native protocol, version {native.VERSION}",
        "anyOf": [{"$ref": "#/$defs/ClientMessage"}, {"$ref": "#/$defs/ServerMessage"}],
        "$defs": {"ClientMessage": client, "ServerMessage": server, **definitions},
    }


async def schema(request: Request) -> Response:
    return json_response(native_schema())


ROUTES = [Route("/api/schema.json", schema)]
