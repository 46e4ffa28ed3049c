"""Making sure of the sandbox before a command needs it."""

import sys
from collections.abc import Iterable

from ..players.python_brain import PythonBrain
from ..players.sandbox import readiness
from ..players.sources import BrainSource
from .progress import progress_bar


def prepare_sandbox(brains: Iterable[BrainSource]) -> None:
    """Get it ready, if any of these brains will run in it. Raise MistakeError if it cannot be."""
    if any(isinstance(brain, PythonBrain) for brain in brains):
        make_sure_of_sandbox()


def make_sure_of_sandbox() -> None:
    if not readiness.is_ready():
        print(
            "Preparing the sandbox. This is done once, and takes up to a minute.", file=sys.stderr
        )
        with progress_bar("Preparing"):
            readiness.make_ready()
