"""From a config to a running server, and back down."""

import asyncio

from ..backplane.local import LocalBackplane
from ..clock import Clock
from .banner import print_banner
from .config import Config
from .front import describe_site, open_front
from .hall import Hall
from .logs import logging_to_stderr
from .ports import bind_ports
from .process import fit_to_open_file_limit, run_until_signalled


def serve(config: Config, trace: bool) -> None:
    with logging_to_stderr(trace):
        ports = bind_ports(config)
        config = fit_to_open_file_limit(config)

        async def main(stop: asyncio.Event) -> None:
            clock = Clock()
            backplane = LocalBackplane(Hall(config, clock))
            async with open_front(config, ports, backplane, clock) as gateway:
                print_banner(describe_site(config, ports), gateway.directory.rooms)
                await stop.wait()

        run_until_signalled(main)
