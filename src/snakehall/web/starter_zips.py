"""Starter projects that point at this server."""

from dataclasses import replace
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ..client.address import read_address
from ..mistakes import MistakeError
from ..starters import STARTERS, make_project
from ..wording.quoting import quote
from ..wording.suggestions import suggest
from .room_requests import find_room, gateway_of
from .site import site_of
from .zips import zip_response


def project_for(request: Request, language: str, room: str) -> dict[str, str]:
    """Return a starter's files by path, set up to play in one of this server's rooms."""
    if find_room(gateway_of(request), room).game != "snake":
        raise MistakeError(f"The starters play snake, and the room {room} does not.")
    url = site_of(request).url_for(request)
    address = read_address(url, room)
    # An http:// address with no port means 80 here, not the default port.
    if not address.secure and urlsplit(url).port is None:
        address = replace(address, port=80)
    return make_project(language, address)


async def starter_zip(request: Request) -> Response:
    language = request.path_params["language"]
    if language not in STARTERS:
        raise HTTPException(
            404, f"There is no starter for {quote(language)}. {suggest(language, STARTERS)}"
        )
    room = request.query_params.get("room", "main")
    folder = f"snakehall-{language}"
    files = project_for(request, language, room)
    return zip_response({f"{folder}/{name}": text for name, text in files.items()}, f"{folder}.zip")


ROUTES = [Route("/starters/{language}.zip", starter_zip)]
