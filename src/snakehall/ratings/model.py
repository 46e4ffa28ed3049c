"""Ratings: a Bradley-Terry model of who finished above whom, fitted to all the games together.

A game of k counts each of its pairs as 1/(k-1) of a duel, and a tie as half a win. Those pairs
are not independent, so standard errors come from how the games themselves vary (a sandwich
estimate, clustered by game). A weak prior keeps the unbeaten and the winless finite.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations
from typing import NamedTuple

CENTRE = 25  # the average rating
POINTS_PER_E = 6  # the lead that gives odds of e to 1
_PRIOR = 1 / 3**2  # the precision of a prior whose deviation is 3, in log-odds
_LONGEST_STEP = 1.0  # in log-odds: Newton's method overshoots where the curve is flat
_TOLERANCE = 1e-6
_MOST_SWEEPS = 300
# With more entrants, one's error hardly moves another's, and inverting the matrix is too slow.
_MOST_FOR_EXACT = 64

Ranks = Mapping[str, int]  # one game
_Pulls = list[dict[int, float]]  # [i][j] is how far a surprise to i moves the strength of j


class Rating(NamedTuple):
    rating: float
    uncertainty: float  # one standard error


def rate(games: Sequence[Ranks]) -> dict[str, Rating]:
    names = sorted({name for game in games for name in game})
    fit = _Fit(names)
    for game in games:
        fit.count(game)
    fit.find_strengths()
    variances = fit.find_variances(games)

    ratings = {}
    for name, strength, variance in zip(names, fit.strengths, variances, strict=True):
        rating = CENTRE + POINTS_PER_E * strength
        uncertainty = POINTS_PER_E * math.sqrt(variance)
        ratings[name] = Rating(round(rating, 2), round(uncertainty, 2))
    return ratings


def told_apart(one: Rating, other: Rating, entrants: int) -> bool:
    """Tell whether two ratings differ by more than two standard errors of their difference."""
    # Ratings are centred, so they err in opposite ways, and the more so the fewer they are.
    widening = math.sqrt(entrants / max(entrants - 1, 1))
    error = math.hypot(one.uncertainty, other.uncertainty) * widening
    return abs(one.rating - other.rating) > 2 * error


class _Fit:
    """One fit of the model. Entrants are numbered, i and j, and strengths are in log-odds."""

    def __init__(self, names: list[str]) -> None:
        self.strengths = [0.0] * len(names)
        self._numbers = {name: number for number, name in enumerate(names)}
        self._duels: list[defaultdict[int, float]] = [defaultdict(float) for _ in names]
        self._wins = [0.0] * len(names)

    def count(self, game: Ranks) -> None:
        for i, j, weight, won in self._pairs(game):
            self._duels[i][j] += weight
            self._wins[i] += weight * won

    def find_strengths(self) -> None:
        """Climb to the likeliest strengths by Newton's method, one entrant at a time."""
        if not self.strengths:
            return
        for _ in range(_MOST_SWEEPS):
            before = self.strengths.copy()
            for i in range(len(self.strengths)):
                self.strengths[i] += self._newton_step(i)
            mean = sum(self.strengths) / len(self.strengths)
            self.strengths = [strength - mean for strength in self.strengths]
            if math.dist(before, self.strengths) < _TOLERANCE:
                return

    def find_variances(self, games: Sequence[Ranks]) -> list[float]:
        """Add up the square of how far each game has moved each strength."""
        pulls = self._find_pulls()
        variances = [0.0] * len(self.strengths)
        for game in games:
            for i, move in self._moves_from(game, pulls).items():
                variances[i] += move**2
        # A clean record has shown no variation, so each gets one more game: the least expected.
        for i, duels in enumerate(self._duels):
            played = sum(duels.values())
            share_won = self._wins[i] / played if played else 0.0
            surprise = max(share_won, 1 - share_won)
            variances[i] += (surprise * pulls[i][i]) ** 2
        return variances

    def _newton_step(self, i: int) -> float:
        slope = self._wins[i] - _PRIOR * self.strengths[i]
        curvature = _PRIOR
        for j, weight in self._duels[i].items():
            chance = self._chance(i, j)
            slope -= weight * chance
            curvature += weight * chance * (1 - chance)
        return max(-_LONGEST_STEP, min(slope / curvature, _LONGEST_STEP))

    def _moves_from(self, game: Ranks, pulls: _Pulls) -> dict[int, float]:
        """Return how far one game has moved each strength."""
        surprises: defaultdict[int, float] = defaultdict(float)
        for i, j, weight, won in self._pairs(game):
            surprises[i] += weight * (won - self._chance(i, j))
        moves: defaultdict[int, float] = defaultdict(float)
        for i, surprise in surprises.items():
            for j, pull in pulls[i].items():
                moves[j] += surprise * pull
        return moves

    def _find_pulls(self) -> _Pulls:
        """Invert the curvature, to see how far a surprise to one moves each centred strength."""
        entrants = len(self.strengths)
        links = [self._links_of(i) for i in range(entrants)]
        curvatures = [_PRIOR + sum(row.values()) for row in links]
        if entrants > _MOST_FOR_EXACT:
            return [{i: 1 / curvature} for i, curvature in enumerate(curvatures)]

        matrix = []
        for i in range(entrants):
            row = [-links[i].get(j, 0) for j in range(entrants)]
            row[i] = curvatures[i]
            matrix.append(row)
        _invert(matrix)

        pulls = []
        for row in matrix:
            pull_on_mean = 1 / (entrants * _PRIOR)  # centring takes this away
            pulls.append({j: pull - pull_on_mean for j, pull in enumerate(row)})
        return pulls

    def _links_of(self, i: int) -> dict[int, float]:
        """Return how tightly an entrant's duels tie its strength to each opponent's."""
        links = {}
        for j, weight in self._duels[i].items():
            chance = self._chance(i, j)
            links[j] = weight * chance * (1 - chance)
        return links

    def _chance(self, i: int, j: int) -> float:
        """Return the chance that i finishes above j."""
        return 1 / (1 + math.exp(self.strengths[j] - self.strengths[i]))

    def _pairs(self, game: Ranks) -> Iterator[tuple[int, int, float, float]]:
        """Yield each pair both ways round: the two, the pair's weight, and the first's share."""
        weight = 1 / max(len(game) - 1, 1)
        for (name, rank), (other_name, other_rank) in permutations(game.items(), 2):
            if rank < other_rank:
                won = 1.0
            elif rank == other_rank:
                won = 0.5
            else:
                won = 0.0
            yield self._numbers[name], self._numbers[other_name], weight, won


def _invert(matrix: list[list[float]]) -> None:
    """Invert a matrix in place, by Gauss-Jordan elimination. Its diagonal must dominate."""
    for k in range(len(matrix)):
        pivot = matrix[k][k]
        matrix[k][k] = 1.0
        pivot_row = [value / pivot for value in matrix[k]]
        matrix[k] = pivot_row
        for i, row in enumerate(matrix):
            if i == k:
                continue
            factor = row[k]
            row[k] = 0.0
            matrix[i] = [
                value - factor * pivot_value
                for value, pivot_value in zip(row, pivot_row, strict=True)
            ]
