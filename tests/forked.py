"""The command in a process of its own, forked from one that has done its imports already.

Importing is most of a second at every start, and the tests start hundreds of commands. A forked
command forks its tournament workers too. A test of how they start or end uses `run` or `running`.
"""

import gc
import multiprocessing
import os
import signal
import sys

from snakehall.cli import main
from snakehall.pool import worker
from tests.luck import fix_luck, let_workers_compete

_CONTEXT = multiprocessing.get_context("forkserver")
# The last two are what typer imports when it first reads an option.
_CONTEXT.set_forkserver_preload(
    [
        __name__,
        "tests.warm_up",
        "snakehall.server.serve",
        "snakehall.backplane.redis",
        "snakehall.cli.progress",
        "snakehall.cli.sandbox",
        "snakehall.client.online_bot",
        "snakehall.players.battlesnake",
        "snakehall.players.sandbox.player",
        "snakehall.players.process.attended",
        "snakehall.players.process.trusted",
        "snakehall.programs.player",
        "snakehall.terminal.solo",
        "snakehall.tournament.comparing",
        "snakehall.tournament.report.of_class",
        "snakehall.tournament.report.of_tournament",
        "snakehall.tournament.tournament",
        "uvloop",
        "typer._adapters",
        "pydantic.plugin._loader",
    ]
)


class Forked:
    """As much of Popen as the tests use. Each stream is added to a file, which may be one."""

    def __init__(self, args, cwd, env, stdout, stderr):
        stdout.touch()
        self._process = _CONTEXT.Process(target=_run, args=(args, cwd, env, stdout, stderr))
        self._process.start()
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        assert self.poll() is not None, "it is still running"
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _run(args, cwd, env, *streams):
    gc.freeze()  # or a collection would copy every page that it shares
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    for descriptor, path in enumerate(streams, 1):
        with path.open("a") as sink:
            os.dup2(sink.fileno(), descriptor)
    sys.argv = ["snakehall", *map(str, args)]
    fix_luck()
    let_workers_compete()
    if args[0] != "serve":  # a server's workers must inherit nothing
        worker._CONTEXT = multiprocessing.get_context("fork")
    main()
