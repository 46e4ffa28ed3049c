"""From a config to a running server, and back down."""

import asyncio
from contextlib import closing
from pathlib import Path

from ..backplane.local import LocalBackplane
from ..clock import Clock
from ..storage.folder import occupy, publish_for_admin
from ..storage.sqlite import SqliteStore
from .banner import print_banner
from .config import Config
from .front import describe_site, open_front
from .hall import Hall
from .logs import logging_to_stderr
from .ports import bind_ports
from .process import fit_to_open_file_limit, run_until_signalled


def serve(config: Config, data: Path, trace: bool) -> None:
    with logging_to_stderr(trace), occupy(data):
        ports = bind_ports(config)
        config = fit_to_open_file_limit(config)
        site = describe_site(config, ports)
        token = publish_for_admin(data, site.url)

        async def main(stop: asyncio.Event) -> None:
            clock = Clock()
            with closing(SqliteStore(data, config.server.max_replay_bytes)) as store:
                backplane = LocalBackplane(Hall(config, clock, store), store)
                async with open_front(config, ports, backplane, clock, token) as gateway:
                    print_banner(site, gateway.directory.rooms)
                    await stop.wait()

        run_until_signalled(main)
