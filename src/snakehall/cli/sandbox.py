"""Making sure of the sandbox before a command needs it."""

import sys
from collections.abc import Iterable

from ..mistakes import MistakeError
from ..players.python_brain import PythonBrain
from ..players.sources import BrainSource
from .progress import progress_bar


def prepare_sandbox(brains: Iterable[BrainSource]) -> None:
    """Get it ready, if any of these brains will run in it. Raise MistakeError if it cannot be."""
    if not any(isinstance(brain, PythonBrain) for brain in brains):
        return
    try:
        from ..players.sandbox import compiled
    except (ImportError, OSError, RuntimeError) as error:
        raise MistakeError(
            f"The sandbox needs Wasmtime, which does not run on this computer ({error}). Use "
            "another, or read the brains and give --trust to run them with no sandbox."
        ) from None
    if not compiled.is_ready():
        print(
            "Preparing the sandbox. This is done once, and takes up to a minute.", file=sys.stderr
        )
        with progress_bar("Preparing"):
            compiled.make_ready()
