"""The host looks at a contest's class."""

from starlette.requests import Request
from starlette.responses import Response

from ..runtime.messages import ReadClass, ReadPupilsWork, Seen
from .bodies import json_response
from .room_requests import ask, gateway_of


async def list_class(request: Request) -> Response:
    seen = await ask(gateway_of(request), ReadClass(request.path_params["room"]), Seen)
    return json_response(seen.state)


async def pupils_code(request: Request) -> Response:
    read = ReadPupilsWork(request.path_params["room"], request.query_params.get("name", ""))
    return json_response((await ask(gateway_of(request), read, Seen)).state)
