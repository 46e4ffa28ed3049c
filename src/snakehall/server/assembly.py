"""Putting a runtime together with what it is handed: its workers, and the course."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from ..clock import Clock
from ..course.course import Course
from ..pool.crew import Crew, spare_cores
from ..runtime.runtime import Runtime
from ..storage.store import Store
from .config import Config

_MOST_USUAL_WORKERS = 8  # each takes about 150 MB, and more would bring a class nothing


@contextmanager
def open_runtime(config: Config, store: Store, clock: Clock) -> Iterator[Runtime]:
    workers = config.server.brain_workers
    if workers is None:
        workers = min(len(spare_cores()), _MOST_USUAL_WORKERS)
    with closing(Crew(workers)) as crew:
        runtime = Runtime(config.rooms, config.server.max_rooms, clock, store, crew)
        runtime.course = Course(runtime, store, crew, clock)
        yield runtime
