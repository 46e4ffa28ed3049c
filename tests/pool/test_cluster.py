"""A real Dask scheduler and two workers, on loopback, started as the manual says."""

import math
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

import dask
import psutil
import pytest
import yaml

from snakehall.cli.batch import open_batch
from snakehall.mistakes import MistakeError
from snakehall.pool.cluster import MOST_SENT_BYTES, Cluster
from snakehall.pool.worker import Job
from tests.processes import free_port, run_forked, wait_for
from tests.submissions import CARELESS, GREEDY

MANUAL = (Path(__file__).parents[2] / "docs/cluster.md").read_text()
READER = f"assert len(open('table.bin', 'rb').read()) > 70_000\n{GREEDY}"


def block(kind):
    return re.search(rf"(?ms)^```{kind}\n(.*?)^```", MANUAL)[1]


def plays_anything(worker):
    """Its nanny starts a worker and a resource tracker. Only a game needs any more."""
    return len(worker.children(recursive=True)) > 2


@pytest.fixture
def start_dask(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DASK_CONFIG", "dask.yaml")
    monkeypatch.setenv("DASK_TEMPORARY_DIRECTORY", str(tmp_path))
    subprocess.run(shlex.split(block("sh key")), check=True, capture_output=True)
    Path("dask.yaml").write_text(block("yaml"))
    started = []

    def start(line, *more):
        program, *arguments = shlex.split(line)
        started.append(psutil.Popen([Path(sys.executable).with_name(program), *arguments, *more]))
        return started[-1]

    with dask.config.set(dask.config.merge(dask.config.config, yaml.safe_load(block("yaml")))):
        yield start
    for process in started:
        kill(process)


def kill(process):
    if process.poll() is None:
        for each in process, *process.children(recursive=True):
            each.kill()
        process.wait()


def open_cluster(address):
    try:
        return Cluster(address, print)
    except MistakeError:
        return None


@pytest.mark.needs("openssl")
def test_its_marks_are_this_computers_though_a_worker_is_lost(start_dask, tmp_path):
    port = free_port()
    address = f"tls://127.0.0.1:{port}"
    lines = block("sh start").replace("10.0.0.5", "127.0.0.1").replace("8786", str(port))
    scheduler_line, worker_line = lines.splitlines()
    scheduler = start_dask(scheduler_line)
    lost = start_dask(worker_line, "--nthreads", "1")
    kept = start_dask(worker_line.replace("lab-1", "lab-2"), "--nthreads", "1")
    for name, code, size in ("ana", CARELESS, 0), ("bo", READER, 80_000), ("cy", READER, 1 << 24):
        (tmp_path / "class" / name).mkdir(parents=True)
        (tmp_path / "class" / name / "brain.py").write_text(code)
        (tmp_path / "class" / name / "table.bin").write_bytes(bytes(size))
    assert size > MOST_SENT_BYTES
    marking = "mark", "class", "--against", "random", "--games", 3, "--seed", 1, "--report"
    assert run_forked(*marking, "here", cwd=tmp_path).returncode == 0

    with ExitStack() as stack:
        cluster = stack.enter_context(closing(wait_for(lambda: open_cluster(address), 60)))
        wait_for(lambda: len(cluster._client.nthreads()) == 2, 60)
        with ThreadPoolExecutor() as threads:
            running = threads.submit(
                run_forked, *marking, "there", "--cluster", address, cwd=tmp_path
            )
            wait_for(lambda: plays_anything(lost), 60)
            kill(lost)
            assert running.result().returncode == 0, running.result().stderr
        assert plays_anything(kept)
        for file in "marks.csv", "feedback/ana.html", "feedback/bo.html", "feedback/cy.html":
            assert Path("there", file).read_bytes() == Path("here", file).read_bytes()

        for command in "tournament", "compare":
            arguments = command, "class/ana/brain.py", "random", "--rules", "battle", "--games", 2
            arguments += "--seed", 1, "--json"
            here = run_forked(*arguments, cwd=tmp_path)
            there = run_forked(*arguments, "--cluster", address, cwd=tmp_path)
            assert there.returncode == 0, there.stderr
            assert there.stdout == here.stdout

        cluster._build = "another build"
        cluster._look_at = math.inf  # a worker may get a job before the command has looked at it
        with pytest.raises(MistakeError, match='could differ: "lab-2"'):
            list(cluster.run([Job(int)]))
        cluster._checked.clear()
        with pytest.raises(MistakeError, match='could differ: "lab-2"'):
            cluster._look_at_workers()

        kill(scheduler)
        with pytest.raises(MistakeError, match="stopped answering"):
            list(cluster.run([Job(int)]))


@pytest.mark.parametrize(
    ("address", "has_trust", "words"),
    [
        ("tls://127.0.0.1:1", True, "--trust cannot"),
        ("tcp://lab.invalid:8786", False, "must start with tls://"),
        ("tls://127.0.0.1:1", False, "No key was found"),
        ("lab", False, "not an address"),
    ],
)
def test_what_would_be_unsafe_is_refused_before_anything_is_sent(address, has_trust, words):
    with pytest.raises(MistakeError, match=words):
        open_batch(address, has_trust)
