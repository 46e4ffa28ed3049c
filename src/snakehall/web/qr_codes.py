"""QR codes of a room's address."""

import io
from typing import Annotated

import segno
from msgspec import Meta, Struct
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ..validation import apply_table
from .bodies import read_body
from .room_requests import find_room, gateway_of
from .site import site_of


class _Link(Struct, frozen=True):
    """A link to one seat has its name and secret in the fragment."""

    fragment: Annotated[
        str, Meta(max_length=900, pattern=r"^[!-~]*$", extra={"expected": "part of a link"})
    ] = ""


async def qr_code(request: Request) -> Response:
    room = find_room(gateway_of(request), request.path_params["room"])
    fragment = apply_table(_Link(), await read_body(request), "The request").fragment
    url = f"{site_of(request).url_for(request)}/play/{room.name}#{fragment}".removesuffix("#")
    svg = io.BytesIO()
    # Choosing the best mask is most of the work, and too much of it for a long address.
    segno.make_qr(url, mask=None if len(url) < 200 else 2).save(
        svg, kind="svg", light="#fff", border=3, omitsize=True
    )
    return Response(svg.getvalue(), media_type="image/svg+xml")


ROUTES = [Route("/qr/{room}.svg", qr_code, methods=["GET", "POST"])]
