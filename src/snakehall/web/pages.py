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
from .static_files import static_folder

_POLICY_DIRECTIVES = (
    "default-src 'self'",
    "img-src 'self' blob:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'self'",
    # No page has a Trusted Types policy for HTML, so no script can turn a name into markup.
    "require-trusted-types-for 'script'",
)


def _describe_kinds() -> list[dict[str, object]]:
    """Return what the admin page needs to know of each kind of room: see static/admin/kinds.js."""
    descriptions: list[dict[str, object]] = []
    for kind in KINDS:
        # The presets are a list because the template's JSON sorts keys, and their order counts.
        presets = [
            {"name": name, "rules": rules}
            for name, rules in kind.presets.items()
            if not rules.contradiction()  # the form offers only what can be played as it is
        ]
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
    """Render the template pages/NAME.html with these values.

    Every template also gets `page`, its name, `root`, the path that a proxy serves it under, and
    `static`, the address of the scripts and styles.
    """
    template = _templates.get_template(f"{name}.html")
    root = site_of(request).prefix
    html = template.render(page=name, root=root, static=root + static_folder(), **values)
    headers = {
        "Content-Security-Policy": _content_security_policy(name),
        "X-Content-Type-Options": "nosniff",
    }
    return HTMLResponse(html, status_code=status, headers=headers)


def _content_security_policy(page_name: str) -> str:
    # Only /code may make a Trusted Types policy, which it needs to start its workers.
    allowed_policy = "worker" if page_name == "code" else "'none'"
    return "; ".join([*_POLICY_DIRECTIVES, f"trusted-types {allowed_policy}"])


def error_page(request: Request, status: int, reason: str) -> Response:
    rooms = gateway_of(request).directory.rooms
    return page(request, "error", status, code=status, reason=reason, rooms=rooms)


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
    """Serve the page that a room's kind has for this purpose, which is "play" or "watch"."""
    room = find_room(gateway_of(request), request.path_params["room"])
    template = kind_of(room.rules).pages.get(purpose)
    if template is None:
        raise HTTPException(404, f"There is no page for {room.game}. Connect to /ws/{room.name}.")
    url = site_of(request).url_for(request)
    return page(request, template, room=room.name, url=url, starters=STARTERS)


ROUTES = [
    Route("/", lobby),
    Route("/play/{room}", partial(room_page, "play")),
    Route("/watch/{room}", partial(room_page, "watch")),
]
