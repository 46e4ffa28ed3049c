"""One connected entrant, and whether it has answered."""

from ...names import name_key
from ..seats import Seat
from ..snake.messages import Turn

# Turns in which it has answered, but not caught up, before it is taken to have skipped states.
_TURNS_TO_CATCH_UP = 2


class Entrant:
    """A turn with no `tick` may answer an earlier state, so the answers that it owes are counted.

    Otherwise one late answer would be taken for the next, and so on for ever.
    """

    def __init__(self, seat: Seat) -> None:
        self.seat = seat
        self.key = name_key(seat.name)
        self.answered = False
        self._heard = False
        self._owed = self._turns_behind = 0

    def note_asked(self) -> None:
        self._turns_behind = 0 if self.answered else self._turns_behind + self._heard
        if self._turns_behind >= _TURNS_TO_CATCH_UP:
            self._owed = self._turns_behind = 0
        self._owed, self._heard, self.answered = self._owed + 1, False, False

    def note_turn(self, turn: Turn, tick: int | None) -> bool:
        """Whether it counts for the present tick."""
        if turn.tick is not None and turn.tick != tick:
            return False
        self._owed = max(self._owed - 1, 0) if turn.tick is None else 0
        self._heard, self.answered = True, not self._owed
        return True

    @property
    def silent(self) -> bool:
        return not self._heard
