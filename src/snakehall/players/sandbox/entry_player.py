"""A brain that has been handed in to a server, as a player."""

from ..limits import ENTRY_LOAD_S, MEMORY_BYTES, SHARED_MEMORY_BYTES, GaveUpError, TooSlowError
from ..python_brain import PythonBrain
from ..replies import Fault
from .advice import advise_entrant
from .player import CRASHED, SandboxedBrain

_HURRIED_LOAD_MS = 100


class EntryPlayer(SandboxedBrain):
    """Its author cannot take it out of the sandbox, so no message suggests that."""

    load_s = ENTRY_LOAD_S
    crashed = CRASHED

    def __init__(
        self, brain: PythonBrain, seed: int, think_ms: int, entries: int, is_hurried: bool
    ) -> None:
        """`entries` is how many share its game. If it `is_hurried`, a slow start is given up."""
        self.memory_bytes = min(MEMORY_BYTES, SHARED_MEMORY_BYTES // entries)
        self.too_big = f"it wanted over {self.memory_bytes >> 20} MB of memory"
        self._is_hurried = is_hurried
        super().__init__(brain, seed, think_ms)

    def _load(self, most_ms: float) -> bytes:
        if not self._is_hurried:
            return super()._load(most_ms)
        try:
            return super()._load(_HURRIED_LOAD_MS)
        except TooSlowError:
            raise GaveUpError from None

    def _describe(self, fault: Fault) -> str:
        advice = advise_entrant(fault)
        return f"{fault.text}\n{advice}" if advice else fault.text
