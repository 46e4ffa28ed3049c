"""Which of two brains is better? A test that stops as soon as the answer is clear.

It is shown one pair of games at a time, and keeps four bets on the new brain's share of the points:
that it is above a half, below a half, below 65%, and above 35%. A bet that has no edge is a fair
game, so the chance that its stake ever grows to N times its size is at most one in N (Ville's
inequality). That holds however often we look, however many games are drawn, and however alike the
two games of a pair are. It is Wald's sequential test on pairs, with no variance to estimate.
"""

from typing import Literal

Verdict = Literal["better", "worse", "same", "undecided"]

CLEAR_SHARE = 0.65  # a brain that takes less than this, and more than the rest, is about the same
USUAL_GAMES = 130  # that it takes for two brains that are much alike
_EVEN = 0.5
_BOLDNESS = 1.1  # this makes a bet grow fastest against a brain that has the clear share
_TO_TELL_APART = 40  # for each of two bets, so that equals are told apart one time in twenty
_TO_RULE_OUT = 25


class _Bet:
    """A bet that the share is above a line, or below it. Once it has won, it stays won."""

    def __init__(self, line: float, side: Literal[1, -1], goal: float) -> None:
        self._line = line
        self._side = side
        self._goal = goal
        self._stake = 1.0

    @property
    def has_won(self) -> bool:
        return self._stake >= self._goal

    def settle(self, share: float) -> None:
        if not self.has_won:
            self._stake *= 1 + _BOLDNESS * self._side * (share - self._line)


class SequentialTest:
    def __init__(self) -> None:
        self._better = _Bet(_EVEN, 1, _TO_TELL_APART)
        self._worse = _Bet(_EVEN, -1, _TO_TELL_APART)
        self._not_clearly_better = _Bet(CLEAR_SHARE, -1, _TO_RULE_OUT)
        self._not_clearly_worse = _Bet(1 - CLEAR_SHARE, 1, _TO_RULE_OUT)

    def note_pair(self, share: float) -> None:
        """Count the new brain's share of a pair's points, from 0 to 1."""
        for bet in self._better, self._worse, self._not_clearly_better, self._not_clearly_worse:
            bet.settle(share)

    @property
    def verdict(self) -> Verdict:
        if self._better.has_won:
            return "better"
        if self._worse.has_won:
            return "worse"
        if self._not_clearly_better.has_won and self._not_clearly_worse.has_won:
            return "same"
        return "undecided"
