"""What a Dask worker does for a `Cluster`. It plays each game as a command's own pool would."""

import hashlib
import multiprocessing
import pickle
import threading
from functools import cache
from pathlib import Path
from typing import Any

from distributed import get_worker

from ..mistakes import MistakeError
from ..players.sandbox import readiness
from ..wording.quoting import quote
from .batch import Pool

# Besides the sandbox itself, a game's moves and its result depend on these.
_PACKAGES = "games", "brains", "match", "players", "replays", "tournament"

_own = threading.local()  # each of Dask's threads has a `pool` of one


def another_build(names: list[str]) -> MistakeError:
    return MistakeError(
        "These workers do not have this computer's build of Snakehall and its sandbox, so their "
        f"games could differ: {', '.join(map(quote, names))}. Stop them, or install one wheel and "
        "one version of wasmtime everywhere, and start them again."
    )


@cache
def build_here() -> str:
    """Return a digest that is the same on two computers only if their games are."""
    if obstacle := readiness.find_obstacle():
        raise MistakeError(obstacle)
    from ..players.sandbox.compiled import name_of_build

    digest = hashlib.sha256(name_of_build())
    root = Path(__file__).parents[1]
    for package in _PACKAGES:
        files = (path.relative_to(root) for path in (root / package).rglob("*.py"))
        for name in sorted(path.as_posix() for path in files if "tool" not in path.parts):
            digest.update((root / name).read_bytes())
    return digest.hexdigest()


def do(packed_job: bytes, build: str) -> Any:
    name = str(get_worker().name)
    if build != build_here():  # it may have joined since the command looked
        raise another_build([name])
    try:
        (result,) = _own_pool().run([pickle.loads(packed_job)])
    except (OSError, MistakeError) as error:
        raise MistakeError(f"On the worker {quote(name)}: {error}") from None
    return result


def _own_pool() -> Pool:
    if not hasattr(_own, "pool"):
        if not readiness.is_ready():
            readiness.make_ready()
        # A daemon may have no children, lest they outlive it. Ours end with their parent.
        multiprocessing.current_process().daemon = False
        _own.pool = Pool(1, keeps_to_cores=False)
    pool: Pool = _own.pool
    return pool
