"""From a config to a running server: in one process, in several, or as a node on Redis."""

import asyncio
import importlib.util
import os
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from ..backplane.interface import Backplane
from ..backplane.local import LocalBackplane
from ..backplane.shared_memory import GameSide, SharedChannels, SharedMemoryBackplane
from ..clock import Clock
from ..mistakes import MistakeError
from ..runtime.settings import Settings
from ..storage.folder import SHORTCUT_FILE, occupy, publish_for_admin
from ..storage.sqlite import SqliteStore
from ..web.site import Site
from .assembly import open_runtime
from .banner import print_banner
from .config import Config
from .front import describe_site, open_front
from .logs import logging_to_stderr
from .master import Job, Master
from .ports import EVERY_ADDRESS, Ports, bind_ports
from .process import fit_to_open_file_limit, run_until_signalled


@dataclass(frozen=True)
class _Setup:
    """This much is settled before any way of serving starts."""

    config: Config
    ports: Ports
    site: Site
    token: str
    shortcut: Path
    data: Path | None  # on Redis, the folder has nothing to back up

    @classmethod
    def prepare(cls, config: Config, data: Path, token: str | None = None) -> "_Setup":
        ports = bind_ports(config)
        site = describe_site(config, ports)
        if not token:
            # A browser trusts localhost, and so holds back none of its downloads.
            is_everywhere = config.server.host in EVERY_ADDRESS
            own_url = f"http://localhost:{site.port}" if is_everywhere else site.url
            token = publish_for_admin(data, site.url, own_url)
        return cls(fit_to_open_file_limit(config), ports, site, token, data / SHORTCUT_FILE, data)

    async def serve(
        self, backplane: Backplane, stop: asyncio.Event, ready: Callable[[], None] | None = None
    ) -> None:
        """Serve until `stop` is set. Once listening, call `ready`, or else print the banner."""
        async with open_front(
            self.config, self.ports, backplane, Clock(), self.token, self.data
        ) as gateway:
            if ready:
                ready()
            else:
                print_banner(self.site, gateway.directory.rooms, self.shortcut)
            await stop.wait()


def _open_sqlite(config: Config, data: Path) -> closing[SqliteStore]:
    return closing(SqliteStore(data, config.server.max_replay_bytes))


def serve_alone(config: Config, data: Path, trace: bool) -> None:
    """Run the rooms and serve the clients in this one process."""
    with logging_to_stderr(trace), occupy(data):
        setup = _Setup.prepare(config, data)
        with _open_sqlite(config, data) as store, open_runtime(config, store, Clock()) as runtime:
            backplane = LocalBackplane(runtime, store)
            run_until_signalled(partial(setup.serve, backplane))


def serve_with_workers(config: Config, data: Path, trace: bool, workers: int) -> None:
    """Run the rooms in one child process, and share the clients among `workers` others."""
    if not hasattr(os, "fork"):
        raise MistakeError(
            "--workers needs fork, which this platform lacks. Leave it out, or use --redis."
        )
    # A thread does not survive a fork, so the master logs without one.
    with logging_to_stderr(trace, threaded=False), occupy(data):
        setup = _Setup.prepare(config, data)
        channels = SharedChannels()

        async def run_rooms(stop: asyncio.Event, ready: Callable[[], None]) -> None:
            with (
                _open_sqlite(config, data) as store,
                open_runtime(config, store, Clock()) as runtime,
            ):
                game_side = GameSide(channels, runtime, store)
                await game_side.start()
                ready()
                await stop.wait()
                await game_side.stop()

        async def serve_clients(stop: asyncio.Event, ready: Callable[[], None]) -> None:
            await setup.serve(SharedMemoryBackplane(channels, stop.set), stop, ready)

        def announce() -> None:
            with _open_sqlite(config, data) as store:
                settings = Settings(config.rooms, config.server.max_rooms, store)
                directory = asyncio.run(settings.directory())
            print_banner(setup.site, directory.rooms, setup.shortcut)

        jobs: dict[str, Job] = {"game process": run_rooms}
        for number in range(1, workers + 1):
            jobs[f"worker {number}"] = serve_clients
        Master(jobs, trace).run(on_ready=announce)


def serve_on_redis(config: Config, data: Path, trace: bool, url: str) -> None:
    """Be one of several nodes, which share their rooms through the Redis at `url`."""
    if not importlib.util.find_spec("redis"):
        raise MistakeError(
            '--redis needs the redis extra. In the checkout: .venv/bin/pip install -e ".[redis]", '
            'or pipx install --force ".[redis]"'
        )
    from ..backplane.redis import RedisBackplane
    from ..storage.leases import Leases
    from ..storage.redis import RedisStore, connect

    with logging_to_stderr(trace):
        client = connect(url)
        setup = _Setup.prepare(config, data, token=os.environ.get("SNAKEHALL_ADMIN_TOKEN"))
        setup = replace(setup, data=None)
        leases = Leases(client, config.rooms, config.server.max_replay_bytes)

        async def serve(stop: asyncio.Event) -> None:
            with open_runtime(config, RedisStore(client, leases), Clock()) as runtime:
                backplane = RedisBackplane(client, leases, runtime, config.server.redis_may_forget)
                await setup.serve(backplane, stop)

        run_until_signalled(serve)
