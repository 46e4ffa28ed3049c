"""How one version of a brain has behaved, and what its author should know about that."""

from ..brains.directions import Direction

# Going straight on is a fair move, so a few answers of None prove nothing.
_MOVES_TO_STEER_IN = 20
# One slow move may be the computer's doing. It is forgiven after this many in good time.
_MOVES_TO_FORGIVE = 100


class ReportCard:
    def __init__(self) -> None:
        self.steers = 0
        self._moves = 0
        self._faults = 0
        self._slow_moves = 0
        self._last_slow_move = 0
        self._slowest_ms = 0.0
        self._allowed_ms = 0

    def note_fault(self) -> None:
        self._moves += 1
        self._faults += 1

    def note_answer(self, move: Direction | None, took_ms: float, allowed_ms: int) -> None:
        self._moves += 1
        if move:
            self.steers += 1
        if took_ms > allowed_ms:
            self._slow_moves += 1
            self._last_slow_move = self._moves
            self._slowest_ms = max(self._slowest_ms, took_ms)
            self._allowed_ms = allowed_ms

    def concerns(self) -> str:
        """Say what is wrong, or return "" if nothing is."""
        sentences = []
        if self._faults:
            sentences.append(f"Your code went wrong on {self._share(self._faults)}.")
        if not self.steers and self._moves - self._faults >= _MOVES_TO_STEER_IN:
            sentences.append(
                "Your move() has returned no direction yet, so your snake only goes straight on. "
                "Is a return missing?"
            )
        if self._is_slow():
            sentences.append(
                f"Your code was slow on {self._share(self._slow_moves)}: it took up to "
                f"{self._slowest_ms:.0f} ms here, and a move may take only {self._allowed_ms} ms."
            )
        return " ".join(sentences)

    def _is_slow(self) -> bool:
        if not self._slow_moves:
            return False
        lately = self._moves - self._last_slow_move < _MOVES_TO_FORGIVE
        often = self._slow_moves * _MOVES_TO_FORGIVE > self._moves
        return lately or often

    def _share(self, count: int) -> str:
        return "its first move" if self._moves == 1 else f"{count} of {self._moves} moves"
