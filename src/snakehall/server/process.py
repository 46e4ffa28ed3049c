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

# Each system call hands the interpreter to any thread that wants it, for up to this long.
_SWITCH_INTERVAL_S = 0.0002
_OTHER_FILES = 64  # the database, replays, pipes and the like
_SHARE_FOR_HTTP = 1 / 8  # of the open files, when there are too few


def run_until_signalled(main: Callable[[asyncio.Event], Coroutine[None, None, None]]) -> None:
    """Run `main`, and set its event on SIGINT or SIGTERM."""

    async def with_signals() -> None:
        stop = asyncio.Event()
        loop = asyncio.get_running_loop()

        def on_signal(*_: object) -> None:
            if not loop.is_closed():
                loop.call_soon_threadsafe(stop.set)

        for number in signal.SIGINT, signal.SIGTERM:
            signal.signal(number, on_signal)
        await main(stop)

    sys.setswitchinterval(_SWITCH_INTERVAL_S)
    run(with_signals())


def fit_to_open_file_limit(config: Config) -> Config:
    """Raise the limit as far as it goes. If that is too low, keep files free for /admin."""
    server = config.server
    needed = server.max_connections + server.max_http_connections + _OTHER_FILES
    limit = open_files.raise_limit(needed)
    if limit == needed:
        return config
    files_for_http = max(int(limit * _SHARE_FOR_HTTP), 1)
    http_connections = min(server.max_http_connections, files_for_http)
    files_left = max(limit - http_connections - _OTHER_FILES, 1)
    connections = min(server.max_connections, files_left)
    log.warning(
        "The open-file limit is %d, too low for max_connections = %d, so %d will be let in. "
        "Raise it with ulimit -n.",
        limit,
        server.max_connections,
        connections,
    )
    fitted = replace(server, max_connections=connections, max_http_connections=http_connections)
    return replace(config, server=fitted)
