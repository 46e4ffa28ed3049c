"""JSON in requests and responses."""

from typing import Any

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.requests import Request as WebRequest
from starlette.responses import Response

from ..mistakes import MistakeError


async def read_body(request: WebRequest, max_bytes: int = 64 * 1024) -> dict[str, Any]:
    """A JSON object. No body at all is an empty one."""
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > max_bytes:
                raise HTTPException(413, f"The body is over the limit of {max_bytes} bytes.")
        return msgspec.json.decode(body or b"{}", type=dict[str, Any])
    except (ValueError, RecursionError, ClientDisconnect) as error:
        raise MistakeError(f"The body must be a JSON object: {error}.") from None


def json_response(content: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(content), status, media_type="application/json")
