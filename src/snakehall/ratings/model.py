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

CENTRE, POINTS_PER_E = 25, 6
_PRIOR = 1 / 3**2  # its precision, in log-odds
_TOLERANCE, _MOST_SWEEPS = 1e-6, 300
# With more entrants, one's error hardly moves another's, and inverting the matrix is too slow.
_MOST_FOR_EXACT = 64

Ranks = Mapping[str, int]  # one game


class Rating(NamedTuple):
    rating: float
    uncertainty: float  # one standard error


def rate(games: Sequence[Ranks]) -> dict[str, Rating]:
    *_, ratings = rate_in_steps(games)
    assert ratings is not None
    return ratings


def rate_in_steps(games: Sequence[Ranks]) -> Iterator[dict[str, Rating] | None]:
    """None after each small step, for a caller with other work, and then the ratings."""
    fit = _Fit(sorted({name for game in games for name in game}))
    for game in games:
        fit.count(game)
        yield None
    yield from fit.climb()
    variances = [0.0] * len(fit.names)
    yield from fit.measure(games, variances)
    yield {
        name: Rating(
            round(CENTRE + POINTS_PER_E * strength, 2), round(POINTS_PER_E * math.sqrt(variance), 2)
        )
        for name, strength, variance in zip(fit.names, fit.strengths, variances, strict=True)
    }


def told_apart(one: Rating, other: Rating, entrants: int) -> bool:
    """By two standard errors of their difference. Centred ratings err in opposite ways."""
    error = math.hypot(one.uncertainty, other.uncertainty) * math.sqrt(
        entrants / max(entrants - 1, 1)
    )
    return abs(one.rating - other.rating) > 2 * error


def _chance(lead: float) -> float:
    return 1 / (1 + math.exp(-lead))


class _Fit:
    """Entrants are numbered, and strengths are in log-odds."""

    def __init__(self, names: list[str]) -> None:
        self.names, self.strengths = names, [0.0] * len(names)
        self._number = {name: n for n, name in enumerate(names)}
        self._duels: list[defaultdict[int, float]] = [defaultdict(float) for _ in names]
        self._won = [0.0] * len(names)

    def count(self, game: Ranks) -> None:
        for i, j, weight, won in self._pairs(game):
            self._duels[i][j] += weight
            self._won[i] += weight * won

    def climb(self) -> Iterator[None]:
        """Newton's method, one entrant at a time."""
        strengths = self.strengths
        for _ in range(_MOST_SWEEPS if strengths else 0):
            before = strengths[:]
            for i, duels in enumerate(self._duels):
                slope, curve = self._won[i] - _PRIOR * strengths[i], _PRIOR
                for j, weight in duels.items():
                    p = 1 / (1 + math.exp(strengths[j] - strengths[i]))
                    slope, curve = slope - weight * p, curve + weight * p * (1 - p)
                strengths[i] += max(-1.0, min(slope / curve, 1.0))
                yield None
            mean = sum(strengths) / len(strengths)
            strengths[:] = (strength - mean for strength in strengths)
            if math.dist(before, strengths) < _TOLERANCE:
                return

    def measure(self, games: Sequence[Ranks], variances: list[float]) -> Iterator[None]:
        """Adds up the square of how far each game has moved each rating."""
        strengths, count = self.strengths, len(self.names)
        pulls: list[dict[int, float]] = []
        yield from self._work_out_pulls(pulls)
        for game in games:
            surprises: defaultdict[int, float] = defaultdict(float)
            for i, j, weight, won in self._pairs(game):
                surprises[i] += weight * (won - _chance(strengths[i] - strengths[j]))
            moves: defaultdict[int, float] = defaultdict(float)
            for i, surprise in surprises.items():
                for j, pull in pulls[i].items():
                    moves[j] += surprise * pull
            for j, move in moves.items():
                variances[j] += move**2
            yield None
        # As if each had one more game, the least expected: a clean record has shown no variation.
        for i in range(count):
            share = self._won[i] / (sum(self._duels[i].values()) or 1)
            variances[i] += (max(share, 1 - share) * pulls[i][i]) ** 2

    def _work_out_pulls(self, pulls: list[dict[int, float]]) -> Iterator[None]:
        """How far a surprise to one moves each centred rating: the inverse of the curvature."""
        strengths, count = self.strengths, len(self.names)
        links = [
            {j: w * (p := _chance(strengths[i] - strengths[j])) * (1 - p) for j, w in duels.items()}
            for i, duels in enumerate(self._duels)
        ]
        curves = [_PRIOR + sum(row.values()) for row in links]
        if count > _MOST_FOR_EXACT:
            pulls += ({i: 1 / curve} for i, curve in enumerate(curves))
            return
        rows = [
            [curves[i] if i == j else -links[i].get(j, 0) for j in range(count)]
            for i in range(count)
        ]
        for k in range(count):  # Gauss-Jordan, in place
            pivot, rows[k][k] = rows[k][k], 1.0
            rows[k] = [value / pivot for value in rows[k]]
            for i in range(count):
                if i != k:
                    factor, rows[i][k] = rows[i][k], 0.0
                    rows[i] = [a - factor * b for a, b in zip(rows[i], rows[k], strict=True)]
            yield None
        pulls += ({j: value - 1 / (count * _PRIOR) for j, value in enumerate(row)} for row in rows)

    def _pairs(self, game: Ranks) -> Iterator[tuple[int, int, float, float]]:
        """Each way round: the two, the pair's weight, and how much of it the first has won."""
        weight, number = 1 / max(len(game) - 1, 1), self._number
        for (one, rank), (other, their_rank) in permutations(game.items(), 2):
            yield (
                number[one],
                number[other],
                weight,
                0.5 if rank == their_rank else rank < their_rank,
            )
