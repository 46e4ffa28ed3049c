"""From a brain to a running Battlesnake bot."""

import asyncio
import socket
from contextlib import closing
from functools import partial
from pathlib import Path

import uvicorn

from ...brains import house_bots
from ...mistakes import MistakeError
from ...players.console import Console
from ...players.python_file import PythonFile
from ...players.sources import BrainSource, HouseSource, UrlSource
from ...wording.quoting import quote
from ...wording.suggestions import one_of
from ..ports import bind_port, lan_host, port_of
from ..process import run_until_signalled
from ..web_server import GRACEFUL_SHUTDOWN_S, WebServer
from .app import make_app
from .games import Games

_TIDY_S = 0.25


def serve_brain(brain: BrainSource, host: str, port: int) -> None:
    """Serve until Ctrl+C. Raise MistakeError if the port cannot be had, or the brain is no good."""
    python_brain = _as_file(brain)
    console = Console()
    with (
        bind_port(host, port, "set by --port or PORT") as listening,
        closing(Games(python_brain, console)) as games,
    ):
        games.check_brain()
        url = f"http://{lan_host(host)}:{port_of(listening)}"
        banner = f"{quote(brain.name)} is a Battlesnake bot at {url}\nCtrl+C stops it."
        run_until_signalled(partial(_serve, games, console, listening, banner))


def _as_file(brain: BrainSource) -> PythonFile:
    """A house bot runs from its file too, so that its games think on every core."""
    match brain:
        case PythonFile():
            return brain
        case HouseSource():
            path = Path(house_bots.__file__).with_name(f"{brain.kind}.py")
            return PythonFile(brain.name, path)
        case UrlSource():
            problem = "A URL is a Battlesnake bot already"
        case _:
            problem = "A starter or a program cannot be served as a Battlesnake bot"
    raise MistakeError(
        f"{problem}. Give a Python file, a folder with a brain.py, or "
        f"{one_of(house_bots.HOUSE_BOTS)}."
    )


async def _serve(
    games: Games, console: Console, listening: socket.socket, banner: str, stop: asyncio.Event
) -> None:
    config = uvicorn.Config(
        make_app(games, console),
        http="h11",
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=GRACEFUL_SHUTDOWN_S,
    )
    web = WebServer(config)
    serving = asyncio.create_task(web.serve([listening]))
    console.show(banner)
    while not stop.is_set() and not serving.done():
        games.tidy()
        await asyncio.sleep(_TIDY_S)
    games.close()  # first, so that no request is still waiting for a brain
    web.should_exit = True
    await serving
