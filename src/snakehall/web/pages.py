"""The HTML pages. Each is a fragment in pages/, with the script of the same name in static/."""

import html
import io
from functools import cache
from pathlib import Path
from string import Template

import segno
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from ..starters import STARTERS
from .room_requests import find_room, gateway_of
from .site import site_of

STATIC = Path(__file__).with_name("static")

# Trusted Types with no policy: no script can turn a name, or any other text, into markup.
_POLICY = (
    "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'self'; require-trusted-types-for 'script'; trusted-types 'none'"
)


class Markup(str):
    """HTML that is ours, and so is not escaped."""


@cache
def _template(name: str) -> Template:
    return Template(Path(__file__).with_name("pages").joinpath(f"{name}.html").read_text("utf-8"))


def fragment(name: str, **values: str) -> Markup:
    safe = {k: v if isinstance(v, Markup) else html.escape(v) for k, v in values.items()}
    return Markup(_template(name).substitute(safe))


def page(name: str, title: str, status: int = 200, **values: str) -> Response:
    has_script = STATIC.joinpath(f"{name}.js").exists()
    script = Markup(f'<script type="module" src="/static/{name}.js"></script>' * has_script)
    body = fragment(name, nav=fragment("nav"), **values)
    return HTMLResponse(
        fragment("layout", page=name, title=title, script=script, body=body),
        status,
        {"Content-Security-Policy": _POLICY, "X-Content-Type-Options": "nosniff"},
    )


def error_page(request: Request, status: int, reason: str) -> Response:
    rooms = gateway_of(request).directory.rooms
    links = "".join(f'<a class="button" href="/play/{n}">{n}</a>' for n in map(html.escape, rooms))
    return page("error", str(status), status, code=str(status), reason=reason, rooms=Markup(links))


async def lobby(request: Request) -> Response:
    links = "".join(
        f'<a class="button" href="/starters/{language}.zip">{starter.title}</a>'
        for language, starter in STARTERS.items()
    )
    url = site_of(request).url_for(request)
    return page("lobby", "Lobby", starters=Markup(links), url=url)


async def play(request: Request) -> Response:
    room = find_room(gateway_of(request), request.path_params["room"])
    name = "play" if room.game == "snake" else room.game
    return page(name, room.name, room=room.name, join=fragment("join", room=room.name))


async def watch(request: Request) -> Response:
    room = find_room(gateway_of(request), request.path_params["room"])
    return page("watch", f"Watching {room.name}", room=room.name)


async def qr_code(request: Request) -> Response:
    room = find_room(gateway_of(request), request.path_params["room"])
    svg = io.BytesIO()
    code = segno.make_qr(f"{site_of(request).url_for(request)}/play/{room.name}")
    code.save(svg, kind="svg", light="#fff", border=3, omitsize=True)
    return Response(svg.getvalue(), media_type="image/svg+xml")


ROUTES = [
    Route("/", lobby),
    Route("/play/{room}", play),
    Route("/watch/{room}", watch),
    Route("/qr/{room}.svg", qr_code),
]
