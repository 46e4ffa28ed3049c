"""QR codes of a room's address."""

import io
from typing import Annotated

import segno
from msgspec import Meta, Struct
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from .bodies import read_fields
from .room_requests import find_room, gateway_of
from .site import site_of

# Choosing the best mask is most of the work, and too much of it for an address this long.
_LONG_URL = 200
_MASK_FOR_A_LONG_URL = 2


class _Link(Struct, frozen=True):
    """A person's link has her name and secret in the fragment."""

    fragment: Annotated[
        str, Meta(max_length=900, pattern=r"^[!-~]*$", extra={"expected": "part of a link"})
    ] = ""


async def qr_code(request: Request) -> Response:
    room = find_room(gateway_of(request), request.path_params["room"])
    link = await read_fields(request, _Link())
    url = f"{site_of(request).url_for(request)}/play/{room.name}"
    if link.fragment:
        url += f"#{link.fragment}"
    mask = _MASK_FOR_A_LONG_URL if len(url) >= _LONG_URL else None
    code = segno.make_qr(url, mask=mask)
    svg = io.BytesIO()
    code.save(svg, kind="svg", light="#fff", border=3, omitsize=True)
    return Response(svg.getvalue(), media_type="image/svg+xml")


ROUTES = [Route("/qr/{room}.svg", qr_code, methods=["GET", "POST"])]
