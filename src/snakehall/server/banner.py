"""What `serve` prints: all that people need in order to connect, and nothing secret."""

from collections.abc import Mapping

from ..editor import files
from ..rooms.config import RoomConfig
from ..web.site import Site


def print_banner(site: Site, rooms: Mapping[str, RoomConfig]) -> None:
    rows = [("room", "rules", "protocol", "address")]
    for name, room in rooms.items():
        for n, (protocol, address) in enumerate(site.addresses(name, site.url)):
            rows.append((name if n == 0 else "", room.preset if n == 0 else "", protocol, address))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = ("  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    print(
        f"\nSnakehall is open at {site.url}\n",
        *table,
        f"\nWrite a bot in the browser at {site.url}/code"
        if files.folders()
        else f"\n{files.MISSING}",
        "\n`snakehall admin` gives the host's controls. Ctrl+C stops the server.\n",
        sep="\n",
        flush=True,
    )
