"""The command in a process of its own, forked from one that has done its imports already.

Importing is most of a second at every start, and the tests start hundreds of commands. A forked
command's workers are forked too, unless it has `own_workers`.
"""

import gc
import multiprocessing.forkserver
import os
import runpy
import signal
import sys
from collections import Counter

from snakehall.cli import main
from snakehall.pool import worker
from tests.luck import fix_luck, let_workers_compete

# So many new objects start a search for garbage. At 700, searches take a twentieth of the CPU.
# The fork server imports this file first, so it holds there too, and in all that it forks.
gc.set_threshold(20_000)
_commands_by_test = Counter()
_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(
    [
        __name__,
        "tests.warm_up",
        "snakehall.server.serve",
        "snakehall.backplane.redis",
        "snakehall.cli.batch",
        "snakehall.cli.marking",
        "snakehall.cli.progress",
        "snakehall.cli.sandbox",
        "snakehall.client.online_bot",
        "snakehall.players.sandbox.entry_player",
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
        "snakehall.web.mcp",
        "anyio._backends._asyncio",
        "psutil",
        "uvloop",
    ]
)


class Forked:
    """As much of Popen as the tests use. Each stream is added to a file, which may be one."""

    def __init__(self, args, cwd, env, stdout, stderr, own_workers=False, main=main):
        """With `own_workers`, it starts its workers as it does outside the tests.

        `main` may be `on_one_core` or `script_afresh`, in place of the command's own.
        """
        stdout.touch()
        stderr.touch()
        self.stdout, self.stderr = stdout, stderr
        source = None if own_workers else _fork_servers_address()
        test = os.environ.get("PYTEST_CURRENT_TEST")
        _commands_by_test[test] += 1
        arguments = main, args, cwd, env, source, _commands_by_test[test], stdout, stderr
        self._process = _CONTEXT.Process(target=_run, args=arguments)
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


def first_core():
    return [min(os.sched_getaffinity(0))]


def on_one_core():
    os.sched_setaffinity(0, first_core())
    main()


def script_afresh(path):
    """Run a script that imports Snakehall anew, to change a table first.

    The libraries stay, but what `tests.luck` has replaced does not.
    """
    for name in [name for name in sys.modules if name.partition(".")[0] == "snakehall"]:
        del sys.modules[name]
    runpy.run_path(path, run_name="__main__")


def _fork_servers_address():
    """Return what another process needs to use our fork server. Python 3.14 adds a key."""
    multiprocessing.forkserver.ensure_running()
    state = vars(multiprocessing.forkserver._forkserver)
    return {name: state.get(name) for name in ("_forkserver_address", "_forkserver_authkey")}


def _take_workers_from(source):
    """They then hold none of this process's sockets. Nor do they have its environment."""
    vars(multiprocessing.forkserver._forkserver).update(source, ensure_running=lambda: None)
    worker._CONTEXT = _CONTEXT


def _run(main, args, cwd, env, source, nth_command, *streams):
    gc.freeze()  # or a collection would copy every page that it shares
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    for descriptor, path in enumerate(streams, 1):
        with path.open("a") as sink:
            os.dup2(sink.fileno(), descriptor)
    sys.argv = ["snakehall", *map(str, args)]
    fix_luck(nth_command=nth_command)
    let_workers_compete()
    if source and args[0] == "serve":
        _take_workers_from(source)
    elif source:
        worker._CONTEXT = multiprocessing.get_context("fork")
    main()
