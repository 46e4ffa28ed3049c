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

from ..quoting import quote
from .pages import page
from .site import host_in, site_of

# The docs are written for a server at this address, with the usual ports.
_EXAMPLE = re.compile(
    r"(?:(http|ws)://)?192\.168\.1\.5(?::(\d+))?|\bport (\d{4})\b|(?<=192\.168\.1\.5) (\d{4})\b"
)


@cache
def sources() -> dict[str, str]:
    """Each page's Markdown, by its path without the extension."""
    package = Path(__file__).parent.parent
    # A wheel carries docs/ inside the package; a checkout has it at the top.
    folder = (
        package / "docs" if package.joinpath("docs").is_dir() else package.parent.parent / "docs"
    )
    return {
        path.relative_to(folder).with_suffix("").as_posix(): path.read_text("utf-8")
        for path in folder.rglob("*.md")
    }


def for_this_server(name: str, request: Request) -> str:
    """A page's Markdown, with addresses that can be pasted."""
    site = site_of(request)
    url = site.url_for(request)
    host = host_in(url)
    ports = {extra.wire.port: extra.port for extra in reversed(site.extra_ports)}
    ports[9001] = site.port

    def localise(found: re.Match[str]) -> str:
        scheme, port, spoken, after_host = found.groups()
        if number := spoken or after_host:
            return found[0].replace(number, str(ports.get(int(number), number)))
        if port == "9001":
            return url.replace("http", scheme or "http", 1)
        return f"{scheme}://{host}:{ports.get(int(port), port)}" if port else host

    return _EXAMPLE.sub(localise, sources()[name])


@lru_cache(maxsize=64)
def _render(name: str, source: str, root: str) -> tuple[str, str]:
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = markdown.parse(source)
    headings = []
    for token, following in pairwise(tokens):
        if token.type == "heading_open":
            headings.append(following.content)
            token.attrSet("id", re.sub(r"[^\w -]", "", following.content.lower()).replace(" ", "-"))
        for link in (child for child in token.children or () if child.type == "link_open"):
            target = urljoin(f"/docs/{name}", str(link.attrs["href"]))
            link.attrSet("href", root + target if target.startswith("/") else target)
    return headings[0], markdown.renderer.render(tokens, markdown.options, {})


async def manual_page(request: Request) -> Response:
    name = request.path_params.get("page", "").removesuffix(".md") or "README"
    if name not in sources():
        raise HTTPException(404, f"The manual has no page {quote(name)}.")
    title, article = _render(name, for_this_server(name, request), site_of(request).prefix)
    return page(request, "manual", title=title, article=article)


ROUTES = [Route("/docs", manual_page), Route("/docs/{page:path}", manual_page)]
