"""How often one address may guess at a secret, or change a name."""

from collections import deque

from ..rooms.notices import RefusedError

MAX_GUESSES = 5
GUESS_WINDOW_S = 10
_MAX_GUESSERS = 4096

# Each rename is saved at once, so only so many are allowed within a window.
RENAME_WINDOW_S = 10
MAX_RENAMES_PER_ADDRESS = 10
_MAX_RENAMES = 50


class Guesses:
    """Counts wrong secrets per member and address, so that a guesser cannot lock an owner out."""

    def __init__(self) -> None:
        # The times of each guesser's latest wrong guesses. The latest guesser is last.
        self._wrong: dict[tuple[str, str], list[float]] = {}

    def exhausted(self, member: str, address: str, now: float) -> bool:
        times = self._wrong.get((member, address), [])
        return len(times) == MAX_GUESSES and now - times[0] < GUESS_WINDOW_S

    def count(self, member: str, address: str, now: float) -> None:
        times = self._wrong.pop((member, address), [])
        times.append(now)
        self._wrong[member, address] = times[-MAX_GUESSES:]
        if len(self._wrong) > _MAX_GUESSERS:
            quietest = next(iter(self._wrong))
            del self._wrong[quietest]


class RenameLimit:
    def __init__(self) -> None:
        self._recent: deque[tuple[float, str]] = deque()  # each one's time and address

    def count(self, address: str, now: float) -> None:
        """Count a rename, or raise RefusedError if there have been too many."""
        recent = self._recent
        while recent and now - recent[0][0] >= RENAME_WINDOW_S:
            recent.popleft()
        from_here = sum(other == address for _, other in recent)
        if from_here >= MAX_RENAMES_PER_ADDRESS or len(recent) >= _MAX_RENAMES:
            raise RefusedError(
                "at_capacity",
                f"Too many names have just been changed. Try again in {RENAME_WINDOW_S} seconds.",
            )
        recent.append((now, address))
