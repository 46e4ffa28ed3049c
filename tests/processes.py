"""The real command, run as users run it."""

import atexit
import itertools
import os
import re
import select
import socket
import subprocess
import sys
import termios
import time
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

import httpx
import psutil
import redis

from tests.forked import Forked
from tests.in_process import PATIENCE_S, TICKS, TOKEN, connect

SNAKEHALL = [sys.executable, "-m", "snakehall"]
# Without the second, every start would compile the whole package again.
_NOT_INHERITED = "PORT", "PYTHONDONTWRITEBYTECODE"
_numbers = itertools.count()


def environment(**extra):
    inherited = {key: value for key, value in os.environ.items() if key not in _NOT_INHERITED}
    return {**inherited, "SNAKEHALL_ADMIN_TOKEN": TOKEN, **extra}


def run(*args, cwd, env=None, timeout=60):
    command = [*SNAKEHALL, *map(str, args)]
    env = environment(**env or {})
    return subprocess.run(
        command, cwd=cwd, env=env, capture_output=True, timeout=timeout, text=True
    )


def run_forked(*args, cwd, env=None, **forking):
    """As `run`, and quicker."""
    with TemporaryDirectory() as folder:
        streams = Path(folder, "stdout"), Path(folder, "stderr")
        process = Forked(args, cwd, environment(**env or {}), *streams, **forking)
        try:
            status = process.wait(60)
        finally:
            process.kill()
        return subprocess.CompletedProcess(args, status, *(path.read_text() for path in streams))


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, env=environment(TERM="xterm-256color"), **options) as popen:
        try:
            yield popen
        finally:
            popen.kill()


@contextmanager
def running_forked(*args, cwd=None, **forking):
    """Keep a forked command running. What it prints is shown if the test fails."""
    with TemporaryDirectory() as folder:
        streams = Path(folder, "stdout"), Path(folder, "stderr")
        process = Forked(args, cwd or folder, environment(), *streams, **forking)
        try:
            yield process
        finally:
            process.kill()
            process.wait()
            print(*(path.read_text() for path in streams))


def wait_for(condition, patience_s=PATIENCE_S):
    """Return the condition's first true result. The longer that takes, the less often it asks."""
    began = time.monotonic()
    while not (result := condition()):
        waited_s = time.monotonic() - began
        assert waited_s < patience_s, "the condition never came true"
        time.sleep(min(0.02 + waited_s / 10, 0.1))
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@cache
def closed_port():
    """Return a port that refuses every connection. It is held, so no other test can take it."""
    held = socket.socket()
    held.bind(("127.0.0.1", 0))
    atexit.register(held.close)
    return held.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Process:
    def __init__(self, popen, output, routine, port, own_workers):
        self._has_own_workers = own_workers
        self._routine = (*TICKS, *routine)
        self.popen, self._output = popen, output
        wait_for(lambda: "Ctrl+C" in self.output or popen.poll() is not None, 40)
        assert popen.poll() is None, self.output
        self.port = port or int(re.search(r"ws://[^:]+:(\d+)/ws/main", self.output)[1])
        self.address = f"127.0.0.1:{self.port}"
        self.url = f"http://{self.address}"
        self.ports = {p: int(n) for p, n in re.findall(r"(\w+) +\w+://[^:]+:(\d+)\n", self.output)}
        self.http = httpx.Client(
            base_url=self.url,
            trust_env=False,
            verify=False,
            timeout=PATIENCE_S,
            headers={"Authorization": f"Bearer {TOKEN}"},
        )

    @property
    def output(self):
        return self._output.read_text()

    async def connect(self, path="/ws/main", routine=()):
        return await connect(f"ws://{self.address}{path}", (*self._routine, *routine))

    async def player(self, name, path="/ws/main", routine=(), **fields):
        peer = await self.connect(path, routine)
        answer = await peer.join(name, **fields)
        assert answer["type"] == "joined", answer
        return peer

    def child(self, title):
        """The newest process with this title, such as "worker 1"."""
        return int(re.findall(rf"The {title} is process (\d+)", self.output)[-1])

    def workers(self):
        """Return the processes that play brains."""
        assert self._has_own_workers, "start it with own_workers=True"
        descendants = psutil.Process(self.popen.pid).children(recursive=True)
        return [each for each in descendants if _is_a_worker(each)]

    def stop(self):
        self.popen.terminate()
        return self.popen.wait(PATIENCE_S)

    def kill(self):
        self.popen.kill()
        self.popen.wait()


def _is_a_worker(process):
    try:
        return "spawn_main" in str(process.cmdline())
    except psutil.NoSuchProcess:
        return False


class RedisServer:
    """On a free port, with a password. Each start has an append-only file of its own."""

    def __init__(self, folder):
        self.port = free_port()
        self.url = f"redis://:hunter2@127.0.0.1:{self.port}/3"
        self.client = redis.Redis.from_url(self.url)
        self._folder = folder
        self.start()

    def start(self):
        options = f"--port {self.port} --bind 127.0.0.1 --requirepass hunter2".split()
        files = "--save", "", "--appendonly", "yes", "--dir", mkdtemp(dir=self._folder)
        self.popen = subprocess.Popen(["redis-server", *options, *files], stdout=subprocess.DEVNULL)
        wait_for(lambda: is_listening(self.port))

    def kill(self):
        self.popen.kill()
        self.popen.wait()

    def owner(self, room):
        return (self.client.get(f"snakehall:1:lease:{room}") or b"").decode().partition(" ")[0]


@contextmanager
def start_process(
    folder,
    config="",
    *flags,
    server="",
    port=0,
    env=None,
    routine=(),
    command=None,
    own_workers=False,
    **forking,
):
    """`server` is the body of the [server] table, and `config` the rest of the file.

    With no `command`, such as SNAKEHALL, it is forked, which is quicker. So are its workers,
    unless it has `own_workers`.
    """
    number = next(_numbers)
    path, output = folder / f"config-{number}.toml", folder / f"output-{number}.txt"
    no_listeners = "" if "[[listeners]]" in config else "listeners = []\n"
    path.write_text(f"{no_listeners}[server]\nhealth_port = 0\n{server}\n{config}")
    args = ["serve", path, "--host", "127.0.0.1", "--port", str(port), *flags]
    env = environment(**env or {})
    if command:
        with output.open("w") as sink:
            popen = subprocess.Popen(
                [*command, *args], cwd=folder, env=env, stdout=sink, stderr=sink
            )
    else:
        popen = Forked(args, folder, env, output, output, own_workers, **forking)
    try:
        process = Process(popen, output, routine, port, own_workers)
        with process.http:
            yield process
    finally:
        popen.kill()
        popen.wait()
    assert "Traceback" not in output.read_text()


class Terminal:
    def __init__(self, descriptor, first_mode, popen):
        self._descriptor, self._first_mode = descriptor, first_mode
        self.popen, self.screen = popen, bytearray()

    def has_changed_mode(self):
        return termios.tcgetattr(self._descriptor) != self._first_mode

    def type(self, keys):
        os.write(self._descriptor, keys.encode())

    def wait_for(self, text):
        def shown():
            while select.select([self._descriptor], [], [], 0)[0]:
                self.screen.extend(os.read(self._descriptor, 65536))
            return text.encode() in self.screen

        wait_for(shown)


@contextmanager
def in_a_terminal(*args, cwd):
    ours, theirs = os.openpty()
    mode, streams = termios.tcgetattr(ours), dict.fromkeys(["stdin", "stdout", "stderr"], theirs)
    try:
        with running(*SNAKEHALL, *args, cwd=cwd, **streams) as popen:
            yield Terminal(ours, mode, popen)
    finally:
        os.close(ours)
        os.close(theirs)
