"""Where a command's games are played: on this computer's cores, or with `--cluster`."""

from contextlib import closing
from importlib.util import find_spec

from ..mistakes import MistakeError
from ..players.console import Console
from ..pool.batch import Batch, Pool, count_cores
from .sandbox import make_sure_of_sandbox


def open_batch(cluster: str | None, has_trust: bool) -> closing[Batch]:
    if cluster is None:
        return closing(Pool(count_cores()))
    if has_trust:
        raise MistakeError(
            "--trust cannot be used with --cluster, whose workers run only what the sandbox holds. "
            "Play the trusted brains without --cluster."
        )
    if not find_spec("distributed"):
        raise MistakeError(
            "--cluster needs the cluster extra. docs/cluster.md says how to install it."
        )
    from ..pool.cluster import Cluster

    make_sure_of_sandbox()
    return closing(Cluster(cluster, Console().show))
