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
from .pages import page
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


def _wanted(request: Request) -> tuple[str, str]:
    """Return the language and the room."""
    language = request.path_params["language"]
    if language not in STARTERS:
        raise HTTPException(
            404, f"There is no starter for {quote(language)}. {suggest(language, STARTERS)}"
        )
    return language, request.query_params.get("room", "main")


async def starter_zip(request: Request) -> Response:
    language, room = _wanted(request)
    folder = f"snakehall-{language}"
    files = project_for(request, language, room)
    return zip_response({f"{folder}/{name}": text for name, text in files.items()}, f"{folder}.zip")


async def starter_page(request: Request) -> Response:
    """Show a starter's files, for a browser that will not download them."""
    language, room = _wanted(request)
    files = project_for(request, language, room)
    zip_url = f"{site_of(request).url_for(request)}/starters/{language}.zip?room={room}"
    return page(request, "starter", title=STARTERS[language].title, files=files, zip_url=zip_url)


ROUTES = [
    Route("/starters/{language}.zip", starter_zip),
    Route("/starters/{language}", starter_page),
]
