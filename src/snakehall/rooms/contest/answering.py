"""Whether a program has answered the state that it was last sent."""

from ..snake.messages import Turn

# A program that answers in this many turns, but never catches up, must have skipped states.
_TURNS_TO_CATCH_UP = 2


class Answering:
    """A turn with no `tick` may answer an earlier state, so the answers that are owed are counted.

    Otherwise one late answer would be taken for the next, and so on for ever.
    """

    def __init__(self) -> None:
        self.heard = False  # it has sent a turn since the latest state
        self.answered = False  # it has done so, and owes no more
        self._owed = 0
        self._turns_behind = 0

    def note_asked(self) -> None:
        """Note that the program is sent a state, to which it owes an answer."""
        if self.answered:
            self._turns_behind = 0
        elif self.heard:
            self._turns_behind += 1
        if self._turns_behind >= _TURNS_TO_CATCH_UP:
            self._owed = 0
            self._turns_behind = 0
        self._owed += 1
        self.heard = False
        self.answered = False

    def note_turn(self, turn: Turn, tick: int | None) -> bool:
        """Return whether a turn counts for the present `tick`, which is None between games."""
        if turn.tick is None:
            self._owed = max(self._owed - 1, 0)
        elif turn.tick == tick:
            self._owed = 0
        else:
            return False
        self.heard = True
        self.answered = self._owed == 0
        return True
