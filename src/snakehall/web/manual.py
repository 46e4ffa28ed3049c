"""The manual, rendered from the same Markdown as the repository's docs."""

import re
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from urllib.parse import urljoin

from markdown_it import MarkdownIt
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ..protocols import PROTOCOLS
from ..wording.quoting import quote
from ..wording.suggestions import one_of
from .pages import page
from .site import host_in, site_of

# The docs are written for a server at 192.168.1.5, with the usual ports.
_USUAL_MAIN_PORT = 9001
_PROTOCOL_BY_USUAL_PORT = {wire.port: wire.name for wire in PROTOCOLS.values()}
_NO_PORT = "PORT"
_EXAMPLE_ADDRESS = re.compile(
    r"""
    (?:(?P<scheme>http|ws)://)? 192\.168\.1\.5 (?::(?P<port>\d+))?
    | \bport\ (?P<port_in_prose>\d{4})\b
    | (?<=192\.168\.1\.5)\ (?P<port_as_argument>\d{4})\b
    """,
    re.VERBOSE,
)


@cache
def sources() -> dict[str, str]:
    """Return each page's Markdown, by its path without the extension."""
    folder = _docs_folder()
    pages = {}
    for path in folder.rglob("*.md"):
        name = path.relative_to(folder).with_suffix("").as_posix()
        pages[name] = path.read_text("utf-8")
    return pages


def _docs_folder() -> Path:
    # A wheel carries docs/ inside the package, and a checkout has it at the top.
    package = Path(__file__).parent.parent
    if (package / "docs").is_dir():
        return package / "docs"
    return package.parent.parent / "docs"


def for_this_server(name: str, request: Request) -> str:
    """Return a page's Markdown, with this server's addresses in place of the examples."""
    site = site_of(request)
    url = site.url_for(request)
    host = host_in(url)
    # Reversed, so that a protocol's first listener is the one that is shown.
    real_ports = {extra.wire.port: extra.port for extra in reversed(site.extra_ports)}
    real_ports[_USUAL_MAIN_PORT] = site.port

    unopened: list[str] = []

    def real_port(usual: str) -> str:
        if int(usual) in real_ports:
            return str(real_ports[int(usual)])
        protocol = _PROTOCOL_BY_USUAL_PORT.get(int(usual))
        if not protocol:
            return usual
        if protocol not in unopened:
            unopened.append(protocol)
        return _NO_PORT

    def localise(example: re.Match[str]) -> str:
        lone_port = example["port_in_prose"] or example["port_as_argument"]
        if lone_port:
            return example[0].replace(lone_port, real_port(lone_port))
        port = example["port"]
        if not port:
            return host
        scheme = example["scheme"]
        if int(port) == _USUAL_MAIN_PORT:
            return url.replace("http", scheme or "http", 1)
        if scheme:
            return f"{scheme}://{host}:{real_port(port)}"
        return f"{host}:{real_port(port)}"

    source = _EXAMPLE_ADDRESS.sub(localise, sources()[name])
    return _say_unopened(source, unopened) if unopened else source


def _say_unopened(source: str, protocols: list[str]) -> str:
    """Add a paragraph under a page's title, which names the protocols that have no port here."""
    title, _, rest = source.partition("\n")
    notice = (
        f"**This server has opened no port for {one_of(protocols)}**, so this page says "
        f"{_NO_PORT} in place of a number. The host can open one with a "
        "[listener](/docs/configuration.md#listeners)."
    )
    return f"{title}\n\n{notice}\n{rest}"


@lru_cache(maxsize=64)
def _render(name: str, source: str, prefix: str) -> tuple[str, str]:
    """Return a page's title and its HTML."""
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = markdown.parse(source)
    headings = []
    for token, following in pairwise(tokens):
        if token.type == "heading_open":
            headings.append(following.content)
            token.attrSet("id", _anchor_of(following.content))
        for child in token.children or ():
            if child.type == "link_open":
                child.attrSet("href", _resolve_link(str(child.attrs["href"]), name, prefix))
    html = markdown.renderer.render(tokens, markdown.options, {})
    return headings[0], html


def _anchor_of(heading: str) -> str:
    """Name a heading as GitHub does, so that one link works in both places."""
    words = re.sub(r"[^\w -]", "", heading.lower())
    return words.replace(" ", "-")


def _resolve_link(link: str, page_name: str, prefix: str) -> str:
    target = urljoin(f"/docs/{page_name}", link)
    return prefix + target if target.startswith("/") else target


async def manual_page(request: Request) -> Response:
    name = request.path_params.get("page", "").removesuffix(".md")
    if not name:
        name = "README"
    if name not in sources():
        raise HTTPException(404, f"The manual has no page {quote(name)}.")
    title, article = _render(name, for_this_server(name, request), site_of(request).prefix)
    return page(request, "manual", title=title, article=article)


ROUTES = [Route("/docs", manual_page), Route("/docs/{page:path}", manual_page)]
