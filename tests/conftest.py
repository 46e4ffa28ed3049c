import gc
import os
import shutil
import signal
import sys
import uuid
from contextlib import AsyncExitStack, ExitStack, suppress

import pytest
from hypothesis import HealthCheck, settings

from tests.in_process import start_server
from tests.luck import fix_luck, let_workers_compete
from tests.processes import RedisServer, start_process

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
# A shell's background job ignores Ctrl+C, and so would every command that a test starts.
signal.signal(signal.SIGINT, signal.default_int_handler)
# Or httpx would search the whole of sys.path for this, several times in each request.
sys.modules.setdefault("sniffio", None)
# This saves CPU: a process that is woken interrupts no other, and so handles several messages at
# once. Servers and Chromium inherit it. Only Linux has it, and a container may refuse it.
with suppress(AttributeError, OSError):
    os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What is imported lasts, so searching it for garbage would only take time."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


def pytest_runtest_setup(item):
    """`@pytest.mark.needs("program")` skips a test where that is missing, except in CI."""
    for program in (program for mark in item.iter_markers("needs") for program in mark.args):
        if not shutil.which(program):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{item.name} needs {program}")


@pytest.fixture(autouse=True)
def secrets_folder(tmp_path_factory, monkeypatch):
    """Where bots keep their secrets, in place of the real home folder. They make it themselves."""
    folder = tmp_path_factory.getbasetemp() / "secrets" / uuid.uuid4().hex
    monkeypatch.setenv("SNAKEHALL_SECRETS_DIR", str(folder))
    return folder


@pytest.fixture
def usual_port():
    """Where `host` and `serve` listen. With 0, each server takes any port that is free."""
    return 0


@pytest.fixture
async def host(tmp_path, caplog, monkeypatch, usual_port):
    """Starts servers in this process, on real sockets and a fake clock."""
    fix_luck(monkeypatch.setattr)
    let_workers_compete(monkeypatch.setattr)
    async with AsyncExitStack() as stack:
        yield lambda config="": stack.enter_async_context(
            start_server(config, tmp_path, usual_port)
        )
    faults = [record for record in caplog.get_records("call") if record.exc_info]
    assert [f for f in faults if "on purpose" not in str(f.exc_info[1])] == []


@pytest.fixture
def redis_server(tmp_path):
    server = RedisServer(tmp_path)
    yield server
    server.kill()


@pytest.fixture(
    params=["local", "workers", pytest.param("redis", marks=pytest.mark.needs("redis-server"))]
)
def mode(request):
    """The flags of each backplane in turn."""
    if request.param == "redis":
        return "--redis", request.getfixturevalue("redis_server").url
    return ("--workers", "2") if request.param == "workers" else ()


@pytest.fixture
def serve(tmp_path, usual_port):
    """Starts `snakehall serve` as its own process."""
    with ExitStack() as stack:
        yield lambda *args, port=usual_port, **options: stack.enter_context(
            start_process(tmp_path, *args, port=port, **options)
        )
