"""A rating that follows one entrant from game to game, as a ladder needs.

A belief says how likely each strength is. After a game, each strength is weighed by how well it
explains whom the entrant finished above, which is Bayes' rule. The scale is that of `model`.

If the entrant may have been changed, a tiny part of the belief is returned to that of a newcomer
before each game. A long run of games that the old strength cannot explain then moves the rating as
far as it would move a newcomer's. With a larger part, a run of luck would do so too.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from .model import POINTS_PER_E, Rating

Belief = list[float]  # the chance of each of the strengths; it is stored, so they cannot change

_STRENGTHS = range(-10, 72, 2)
_NEWCOMERS_RATING = 20
_NEWCOMERS_UNCERTAINTY = 10
_NEW_VERSIONS_UNCERTAINTY = 8
_CHANCE_OF_A_REWRITE = 0.0001  # before any one game
_CHANCE_OF_A_FLUKE = 0.02  # of finishing above an opponent, however strong that is


class Meeting(NamedTuple):
    """How an entrant did against one of the others in a game."""

    opponents_rating: float
    share: float  # 1 for finishing above it, 0 for below, and a half for level


def _normalised(weights: Sequence[float]) -> Belief:
    total = sum(weights)
    return [weight / total for weight in weights]


def _around(rating: float, uncertainty: float) -> Belief:
    distances = [(strength - rating) / uncertainty for strength in _STRENGTHS]
    return _normalised([math.exp(-(distance**2) / 2) for distance in distances])


_OF_A_NEWCOMER = _around(_NEWCOMERS_RATING, _NEWCOMERS_UNCERTAINTY)


def of_a_new_version(last_rating: float) -> Belief:
    """Return the belief about a program that has replaced one with this rating."""
    return _around(last_rating, _NEW_VERSIONS_UNCERTAINTY)


def after_game(belief: Belief | None, meetings: Sequence[Meeting], may_change: bool) -> Belief:
    """Return the belief after one more game. A newcomer has none before it."""
    # The meetings of one game are not independent: an early death loses them all.
    worth = 3 / (len(meetings) + 2)
    chance_of_a_rewrite = _CHANCE_OF_A_REWRITE if may_change else 0
    weights = []
    for strength, old, fresh in zip(
        _STRENGTHS, belief or _OF_A_NEWCOMER, _OF_A_NEWCOMER, strict=True
    ):
        before = old + chance_of_a_rewrite * (fresh - old)
        likelihood = math.prod(_likelihood(strength, meeting) for meeting in meetings)
        weights.append(before * likelihood**worth)
    return _normalised(weights)


def rating_of(belief: Belief | None) -> Rating:
    """Return the mean of a belief, and its standard deviation."""
    chances = list(zip(_STRENGTHS, belief or _OF_A_NEWCOMER, strict=True))
    mean = sum(strength * chance for strength, chance in chances)
    variance = sum((strength - mean) ** 2 * chance for strength, chance in chances)
    return Rating(round(mean, 2), round(math.sqrt(variance), 2))


def _likelihood(strength: float, meeting: Meeting) -> float:
    on_merit = 1 / (1 + math.exp((meeting.opponents_rating - strength) / POINTS_PER_E))
    above = _CHANCE_OF_A_FLUKE + (1 - 2 * _CHANCE_OF_A_FLUKE) * on_merit
    return math.pow(above, meeting.share) * math.pow(1 - above, 1 - meeting.share)
