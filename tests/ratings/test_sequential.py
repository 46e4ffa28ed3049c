"""How often the sequential test is right, and how soon, by seeded simulation."""

import random
from collections import Counter

import pytest

from snakehall.ratings.sequential import SequentialTest

RUNS = 2000


def simulate(pair_share):
    """Return each verdict's share of the runs, and the mean number of games."""
    chance = random.Random(1)
    verdicts = Counter()
    games = 0
    for _ in range(RUNS):
        test = SequentialTest()
        for _ in range(500):
            test.note_pair(pair_share(chance))
            games += 2
            if test.verdict != "undecided":
                break
        verdicts[test.verdict] += 1 / RUNS
    return verdicts, games / RUNS


def independent(wins, draws=0.0):
    def points(luck):
        if luck < wins:
            return 1
        return 0.5 if luck < wins + draws else 0

    return lambda chance: (points(chance.random()) + points(chance.random())) / 2


@pytest.mark.parametrize(
    "pair_share",
    [independent(0.5), independent(0.3, draws=0.4), lambda chance: chance.choice([0, 1])],
    ids=["no draws", "many draws", "the seed decides both games"],
)
def test_equals_are_told_apart_at_most_one_time_in_twenty(pair_share):
    verdicts, _ = simulate(pair_share)
    assert verdicts["better"] + verdicts["worse"] <= 0.05
    assert verdicts["same"] > 0.8  # the rest reach 1,000 games undecided


@pytest.mark.parametrize(("wins", "verdict"), [(0.65, "better"), (0.35, "worse")])
def test_a_clear_difference_is_found_nineteen_times_in_twenty_in_ninety_games(wins, verdict):
    verdicts, games = simulate(independent(wins))
    assert verdicts[verdict] >= 0.95
    assert games <= 90
