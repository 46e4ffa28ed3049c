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


@cache
def native_schema() -> dict[str, Any]:
    rules = [kind.rules for kind in KINDS]
    # msgspec cannot describe `Rules` by itself, since that stands for the rules of any kind.
    any_rules = [_reference(each.__name__) for each in rules]
    schemas, definitions = msgspec.json.schema_components(
        [native.ClientMessage, native.ServerMessage, *rules],
        schema_hook=lambda family: {"anyOf": any_rules},
    )
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"Snakehall's native protocol, version {native.VERSION}",
        "anyOf": [_reference("ClientMessage"), _reference("ServerMessage")],
        "$defs": {"ClientMessage": schemas[0], "ServerMessage": schemas[1], **definitions},
    }


def _reference(name: str) -> dict[str, str]:
    return {"$ref": f"#/$defs/{name}"}


async def schema(request: Request) -> Response:
    return json_response(native_schema())


ROUTES = [Route("/api/schema.json", schema)]
