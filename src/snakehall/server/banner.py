"""What `serve` prints: all that people need in order to connect, and nothing secret."""

from collections.abc import Mapping
from pathlib import Path

from ..editor import files
from ..rooms.config import RoomConfig
from ..web.site import Site


def print_banner(site: Site, rooms: Mapping[str, RoomConfig], shortcut: Path) -> None:
    paragraphs = [
        f"Snakehall is open at {site.url}",
        _align_columns(_address_rows(site, rooms)),
        f"Write a bot in the browser at {site.url}/code" if files.folders() else files.MISSING,
        _way_to_the_admin_page(shortcut),
        "Ctrl+C stops the server.",
    ]
    text = "\n\n".join(paragraphs)
    print(f"\n{text}\n", flush=True)


def _way_to_the_admin_page(shortcut: Path) -> str:
    if not shortcut.exists():
        return "`snakehall admin` prints a link to the host's controls."
    return (
        f"The host's controls are at {shortcut.resolve().as_uri()}\n"
        "For a browser on another computer, `snakehall admin` prints a link."
    )


def _address_rows(site: Site, rooms: Mapping[str, RoomConfig]) -> list[tuple[str, ...]]:
    """Return a row for each way into each room. Only a room's first row names it."""
    rows: list[tuple[str, ...]] = [("room", "rules", "protocol", "address")]
    for name, room in rooms.items():
        first, *others = site.addresses(room, site.url)
        rows.append((name, room.preset, *first))
        rows += [("", "", *other) for other in others]
    return rows


def _align_columns(rows: list[tuple[str, ...]]) -> str:
    columns = zip(*rows, strict=True)
    widths = [max(map(len, column)) for column in columns]
    lines = []
    for row in rows:
        cells = [cell.ljust(width) for cell, width in zip(row, widths, strict=True)]
        lines.append("  " + "  ".join(cells).rstrip())
    return "\n".join(lines)
