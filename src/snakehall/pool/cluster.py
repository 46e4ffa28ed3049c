"""Giving a command's games to the workers of a Dask scheduler.

Dask finds a free worker for each, and gives it to another if that one is lost. A game that cannot
travel is played on this computer instead, with the same result.
"""

import io
import logging
import pickle
import time
from collections import deque
from concurrent.futures import CancelledError
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any
from urllib.parse import urlsplit

from distributed import Client, Future, KilledWorker, Security

from ..match.player import Report
from ..mistakes import MistakeError
from ..players.contents import LargeFile
from ..wording.quoting import printable, quote
from .batch import Batch, BatchLostError, Pool, count_cores
from .cluster_worker import another_build, build_here, do
from .worker import Job

MOST_SENT_BYTES = 8 << 20  # of large files, with one game

_LOOPBACK = "localhost", "127.0.0.1", "::1"
_PATIENCE_S = 10
_WAKE_S = 0.5
_BETWEEN_LOOKS_S = 5
_NO_KEY = (
    "No key was found. Run this in the folder of dask.yaml, after export DASK_CONFIG=dask.yaml"
)
_LOST = "The cluster's scheduler has stopped answering."


class Cluster(Batch):
    def __init__(self, address: str, report: Report) -> None:
        """Raise MistakeError unless it has workers, all of which have our build."""
        self._report = report
        self._build = build_here()
        self._client = _connect(address)
        self._sent: dict[Future[Any], Job] = {}
        self._ended = SimpleQueue[Future[Any]]()
        self._here = Pool(count_cores())
        self._kept_here: deque[Job] = deque()  # until a core is free
        self._running_here = 0
        self._threads = 0
        self._checked: set[str] = set()  # the addresses of the workers that have our build
        self._look_at = 0.0
        try:
            self._look_at_workers()
            if not self._threads:
                raise MistakeError("The cluster has no workers yet. Start them first.")
        except BaseException:
            self.close()
            raise

    def can_start(self, urls: frozenset[str] = frozenset()) -> bool:
        if urls:
            return self._here.can_start(urls)
        return len(self._sent) + len(self._kept_here) < self.size

    def start(self, job: Job) -> None:
        if job.urls:  # its "localhost" is this computer
            self._start_here(job)
            return
        try:
            packed = _pack(job)
        except _TooLargeError:
            self._kept_here.append(job)
            return
        future = self._ask(self._client.submit, do, packed, self._build, pure=False)
        self._sent[future] = job
        future.add_done_callback(self._ended.put)

    def wait(self) -> list[tuple[Job, Any]]:
        if time.monotonic() > self._look_at:
            self._look_at_workers()
        while self._kept_here and self._here.can_start():
            self._start_here(self._kept_here.popleft())
        done = self._here.wait() if self._running_here else []
        self._running_here -= len(done)
        most_s = 0 if done or self._running_here else _WAKE_S
        with suppress(Empty):
            while True:
                done += self._collect(self._ended.get(timeout=most_s))
                most_s = 0
        return done

    def close(self) -> None:
        self._here.close()
        self._client.close()

    def _start_here(self, job: Job) -> None:
        self._here.start(job)
        self._running_here += 1

    def _collect(self, future: Future[Any]) -> list[tuple[Job, Any]]:
        job = self._sent.pop(future)
        try:
            return [(job, self._ask(future.result))]
        except KilledWorker:  # Dask gives a game up when several workers were lost with it
            self._kept_here.append(job)
            return []

    def _look_at_workers(self) -> None:
        """Count their threads, and raise MistakeError if a new one has another build."""
        workers = self._ask(self._client.scheduler_info, n_workers=-1)["workers"]
        if new := list(workers.keys() - self._checked):
            builds = self._ask(self._client.run, build_here, workers=new, on_error="return")
            # One that has just been lost gives an OSError, and is no stranger.
            answers = {key: each for key, each in builds.items() if not isinstance(each, OSError)}
            if strangers := [key for key, build in answers.items() if build != self._build]:
                raise another_build(sorted(str(workers[key]["name"]) for key in strangers))
            self._checked.update(answers)
        threads = sum(worker["nthreads"] for worker in workers.values())
        if self._threads and not threads:
            self._report("The cluster has lost all its workers. This goes on when one is back.")
        self._threads = threads
        self.size = max(threads, 1)
        self._look_at = time.monotonic() + _BETWEEN_LOOKS_S

    def _ask(self, call: Any, *arguments: object, **options: object) -> Any:
        if self._client.status != "running":
            raise BatchLostError(_LOST)
        try:
            return call(*arguments, **options)
        except (OSError, CancelledError):
            raise BatchLostError(_LOST) from None


def _connect(address: str) -> Client:
    try:
        url = urlsplit(address if "://" in address else f"tcp://{address}")
        is_an_address = url.hostname and url.port and url.scheme in ("tls", "tcp")
    except ValueError:
        is_an_address = False
    if not is_an_address:
        raise MistakeError(f"{quote(address)} is not an address such as tls://10.0.0.5:8786.")
    if url.scheme != "tls" and url.hostname not in _LOOPBACK:
        raise MistakeError(
            "Pupils' code and the seed go to the cluster, so its address must start with tls://. "
            "docs/cluster.md says how to set that up."
        )
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # we say what has gone wrong
    try:
        if url.scheme == "tls" and Security().get_connection_args("client")["ssl_context"] is None:
            raise MistakeError(_NO_KEY)
        return Client(address, timeout=_PATIENCE_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise MistakeError(
            f"The cluster at {printable(address)} cannot be reached: {printable(str(error))}"
        ) from None


class _TooLargeError(Exception):
    pass


class _Packer(pickle.Pickler):
    """It sends a large file as its bytes, since no worker has this computer's disk."""

    sent_bytes = 0

    def reducer_override(self, value: object) -> Any:
        if not isinstance(value, LargeFile):
            return NotImplemented
        self.sent_bytes += len(value)
        if self.sent_bytes > MOST_SENT_BYTES:
            raise _TooLargeError
        return bytes, (bytes(value),)


def _pack(job: Job) -> bytes:
    packed = io.BytesIO()
    _Packer(packed).dump(job)
    return packed.getvalue()
