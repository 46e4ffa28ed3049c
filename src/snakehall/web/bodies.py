"""JSON in requests and responses."""

from typing import Any, TypeVar

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from ..mistakes import MistakeError
from ..validation import apply_table

FieldsT = TypeVar("FieldsT")

MAX_BODY_BYTES = 512 * 1024  # of any request that has no token, but for an entry
MAX_ENTRY_BODY_BYTES = 3_500_000  # its files are a third longer in base64
_USUAL_MAX_BYTES = 64 * 1024


class NameBody(msgspec.Struct, frozen=True):
    """The body of a request that is about one name."""

    name: str = ""


async def read_body(request: Request, max_bytes: int = _USUAL_MAX_BYTES) -> dict[str, Any]:
    """Return the JSON object in the request's body. An empty body counts as an empty object."""
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > max_bytes:
                raise HTTPException(413, f"The body is over the limit of {max_bytes} bytes.")
        return msgspec.json.decode(body or b"{}", type=dict[str, Any])
    except (ValueError, RecursionError, ClientDisconnect) as error:
        raise MistakeError(f"The body must be a JSON object: {error}.") from None


async def read_fields(
    request: Request, defaults: FieldsT, max_bytes: int = _USUAL_MAX_BYTES
) -> FieldsT:
    """Return `defaults` with the fields that the body sets, or say which of them is wrong."""
    body = await read_body(request, max_bytes)
    return apply_table(defaults, body, "The request")


def json_response(content: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(content), status, media_type="application/json")
