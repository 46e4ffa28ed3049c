"""What a serving process needs from its operating system."""

import asyncio
import logging
import signal
import sys
from collections.abc import Callable, Coroutine

from msgspec.structs import replace

from .. import open_files
from ..clock import run
from .config import Config

log = logging.getLogger(__name__)

_OTHER_FILES = 64


def run_until_signalled(main: Callable[[asyncio.Event], Coroutine[None, None, None]]) -> None:
    """Run `main`, and set its event on SIGINT or SIGTERM."""

    async def with_signals() -> None:
        stop, loop = asyncio.Event(), asyncio.get_running_loop()
        for number in signal.SIGINT, signal.SIGTERM:
            signal.signal(
                number, lambda *_: loop.is_closed() or loop.call_soon_threadsafe(stop.set)
            )
        await main(stop)

    # Each system call hands the interpreter to any thread that wants it, for up to this long.
    sys.setswitchinterval(0.0002)
    run(with_signals())


def fit_to_open_file_limit(config: Config) -> Config:
    """Raise the limit as far as it goes. If that is too low, keep files free for /admin."""
    server = config.server
    needed = server.max_connections + server.max_http_connections + _OTHER_FILES
    if (limit := open_files.raise_limit(needed)) == needed:
        return config
    http = min(server.max_http_connections, max(limit // 8, 1))
    connections = min(server.max_connections, max(limit - http - _OTHER_FILES, 1))
    log.warning(
        "The open-file limit is %d, too low for max_connections = %d, so %d will be let in. "
        "Raise it with ulimit -n.",
        limit,
        server.max_connections,
        connections,
    )
    return replace(
        config, server=replace(server, max_connections=connections, max_http_connections=http)
    )
