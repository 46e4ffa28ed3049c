"""The HTML pages. Each is a template in pages/, which names its script in static/."""

from functools import partial
from pathlib import Path

import msgspec
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from ..rooms.kinds import KINDS, kind_of
from ..starters import STARTERS
from .room_requests import find_room, gateway_of
from .site import site_of

STATIC = Path(__file__).with_name("static")

# Trusted Types with no policy for HTML: no script can turn a name, or other text, into markup.
_POLICY = (
    "default-src 'self'; img-src 'self' blob:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'self'; require-trusted-types-for 'script'; "
    "trusted-types {}"
)


def _describe_kinds() -> list[dict[str, object]]:
    """Return what the admin page needs to know of each kind of room: see static/admin/kinds.js."""
    descriptions: list[dict[str, object]] = []
    for kind in KINDS:
        # The presets are a list because the template's JSON sorts keys, and their order counts.
        presets = [{"name": name, "rules": rules} for name, rules in kind.presets.items()]
        descriptions.append(
            {
                "name": kind.name,
                "flag": kind.flag,
                "presets": msgspec.to_builtins(presets),
                "admin_script": kind.admin_script,
            }
        )
    return descriptions


_templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("pages")),
    autoescape=True,
    undefined=StrictUndefined,
    auto_reload=False,
)
_templates.globals["describe_kinds"] = _describe_kinds


def page(request: Request, name: str, status: int = 200, **values: object) -> Response:
    template = _templates.get_template(f"{name}.html")
    policy = _POLICY.format("worker" if name == "code" else "'none'")
    return HTMLResponse(
        template.render(page=name, root=site_of(request).prefix, **values),
        status,
        {"Content-Security-Policy": policy, "X-Content-Type-Options": "nosniff"},
    )


def error_page(request: Request, status: int, reason: str) -> Response:
    return page(
        request,
        "error",
        status,
        code=status,
        reason=reason,
        rooms=gateway_of(request).directory.rooms,
    )


async def lobby(request: Request) -> Response:
    url = site_of(request).url_for(request)
    return page(request, "lobby", starters=STARTERS, url=url, play_labels=_play_labels())


def _play_labels() -> dict[str, str]:
    """Return what the lobby's button into a room says, for the kinds where that is not "Play".

    A kind's play page gives the word, in a block called `play_label`.
    """
    labels = {}
    for kind in KINDS:
        if "play" not in kind.pages:
            continue
        template = _templates.get_template(f"{kind.pages['play']}.html")
        if render_label := template.blocks.get("play_label"):
            labels[kind.name] = "".join(render_label(template.new_context()))
    return labels


async def room_page(purpose: str, request: Request) -> Response:
    room = find_room(gateway_of(request), request.path_params["room"])
    if template := kind_of(room.rules).pages.get(purpose):
        return page(
            request,
            template,
            room=room.name,
            url=site_of(request).url_for(request),
            starters=STARTERS,
        )
    raise HTTPException(404, f"There is no page for {room.game}. Connect to /ws/{room.name}.")


ROUTES = [
    Route("/", lobby),
    Route("/play/{room}", partial(room_page, "play")),
    Route("/watch/{room}", partial(room_page, "watch")),
]
