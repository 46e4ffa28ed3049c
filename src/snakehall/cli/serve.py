import shutil
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .options import DEFAULT_DATA, DataOption

# Around the board: its ring of wall, and lines for the players.
_MARGIN_COLUMNS, _MARGIN_ROWS = 4, 8
_SMALLEST_SIDE = 10


def serve(
    config: Annotated[
        Path | None, Argument(help="Default: config.toml, if there is one.", show_default=False)
    ] = None,
    host: Annotated[str | None, Option(help="Listen here only. Default: every address.")] = None,
    port: Annotated[
        int | None, Option(envvar="PORT", min=0, max=65535, help="The main port. Default: 9001.")
    ] = None,
    bots: Annotated[int | None, Option(min=0, max=100, help="House bots in the main room.")] = None,
    data: DataOption = DEFAULT_DATA,
    fit_terminal: Annotated[
        bool, Option("--fit-terminal", help="Size the arena room to this terminal.")
    ] = False,
    trace: Annotated[bool, Option("--trace", help="Log every message from clients.")] = False,
) -> None:
    """Host the games."""
    from ..server.config import load_config
    from ..server.serve import serve

    flags = {key: value for key, value in {"host": host, "port": port}.items() if value is not None}
    rooms: dict[str, dict[str, object]] = {}
    if bots is not None:
        rooms["main"] = {"bots": bots}
    if fit_terminal:
        columns, rows = shutil.get_terminal_size()
        rooms["arena"] = {
            "board_width": max(columns - _MARGIN_COLUMNS, _SMALLEST_SIDE),
            "board_height": max(rows - _MARGIN_ROWS, _SMALLEST_SIDE),
        }
    serve(load_config(config, flags, rooms), data, trace)
