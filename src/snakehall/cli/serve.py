import shutil
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .options import DEFAULT_DATA, DataOption

# Around the board: its ring of wall, and lines for the players.
_MARGIN_COLUMNS = 4
_MARGIN_ROWS = 8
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
    workers: Annotated[
        int | None, Option(min=1, max=256, help="Share the clients among this many processes.")
    ] = None,
    redis: Annotated[
        str | None,
        Option(metavar="URL", envvar="SNAKEHALL_REDIS_URL", help="Be one of several nodes."),
    ] = None,
    fit_terminal: Annotated[
        bool, Option("--fit-terminal", help="Size the arena room to this terminal.")
    ] = False,
    trace: Annotated[bool, Option("--trace", help="Log every message from clients.")] = False,
) -> None:
    """Host the games."""
    from ..mistakes import MistakeError
    from ..server.config import load_config
    from ..server.serve import serve_alone, serve_on_redis, serve_with_workers

    server_keys: dict[str, object] = {}
    if host is not None:
        server_keys["host"] = host
    if port is not None:
        server_keys["port"] = port
    room_keys: dict[str, dict[str, object]] = {}
    if bots is not None:
        room_keys["main"] = {"bots": bots}
    if fit_terminal:
        room_keys["arena"] = _board_that_fits_the_terminal()
    settings = load_config(config, server_keys, room_keys)

    if workers and redis:
        raise MistakeError(
            "Choose --workers or --redis. For more cores on Redis, start more nodes."
        )
    if redis:
        serve_on_redis(settings, data, trace, redis)
    elif workers:
        serve_with_workers(settings, data, trace, workers)
    else:
        serve_alone(settings, data, trace)


def _board_that_fits_the_terminal() -> dict[str, object]:
    columns, rows = shutil.get_terminal_size()
    return {
        "board_width": max(columns - _MARGIN_COLUMNS, _SMALLEST_SIDE),
        "board_height": max(rows - _MARGIN_ROWS, _SMALLEST_SIDE),
    }
