"""Seeded simulations. A game is ordered by strength plus Gumbel noise, which is Bradley-Terry."""

import math
import random
from collections import Counter
from itertools import chain, permutations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from snakehall.games.snake.ranking import ranks_by
from snakehall.ratings.heats import schedule
from snakehall.ratings.model import rate, told_apart


def simulate(strengths, games_each, size, chance):
    def game(heat):
        luck = {name: strengths[name] - math.log(chance.expovariate(1)) for name in heat}
        return ranks_by({name: (value,) for name, value in luck.items()})

    rounds = (chance.sample(list(strengths), len(strengths)) for _ in range(games_each))
    return [game(order[n : n + size]) for order in rounds for n in range(0, len(order), size)]


@pytest.mark.parametrize(
    ("entrants", "size", "spread", "trials"),
    [(2, 2, 0, 500), (4, 4, 0, 250), (24, 4, 0, 40), (12, 4, 3, 80), (80, 4, 0, 12)],
)
def test_the_truth_is_outside_two_standard_errors_about_one_time_in_twenty(
    entrants, size, spread, trials
):
    chance, misses = random.Random(1), 0
    truth = {f"e{n}": spread * (n / (entrants - 1) - 0.5) for n in range(entrants)}
    for _ in range(trials):
        for name, (rating, error) in rate(simulate(truth, 40, size, chance)).items():
            misses += abs(rating - 25 - 6 * truth[name]) > 2 * error
    assert 0.025 < misses / trials / entrants < 0.07


def test_four_times_the_games_halve_the_error_and_known_strengths_come_out_in_order():
    truth, chance = {f"e{n}": (n - 3.5) / 2 for n in range(8)}, random.Random(1)
    few, many = (rate(simulate(truth, games, 4, chance)) for games in (100, 400))
    assert (
        1.85
        < sum(r.uncertainty for r in few.values()) / sum(r.uncertainty for r in many.values())
        < 2.2
    )
    assert sorted(many, key=many.get) == list(truth)
    assert told_apart(many["e0"], many["e1"], 8) and not told_apart(few["e0"], few["e0"], 8)


def test_six_points_are_odds_of_e_to_one_and_a_clean_record_is_finite():
    ana, bo = rate([{"ana": 1, "bo": 2}] * 2718 + [{"ana": 2, "bo": 1}] * 1000).values()
    assert (ana.rating, bo.rating) == (28, 22)
    ana, bo = rate([{"ana": 1, "bo": 2}] * 500).values()
    assert 40 < ana.rating < 60 and ana.rating + bo.rating == 50 and ana.uncertainty > 1


def test_ties_share_a_rating_and_invert_nothing():
    rated = [
        rating
        for rating, _ in rate([dict(zip("abcdef", [1, 1, 1, 4, 5, 6], strict=True))]).values()
    ]
    assert rated[0] == rated[1] == rated[2] > rated[3] > rated[4] > rated[5]


@given(
    st.lists(
        st.dictionaries(st.sampled_from("abcde"), st.integers(1, 4), min_size=2),
        min_size=1,
        max_size=12,
    )
)
def test_order_is_irrelevant_and_finishing_higher_never_hurts(games):
    assert rate(games) == rate(games[::-1])
    name = min(games[0])
    assert rate([games[0] | {name: 0}, *games[1:]])[name].rating >= rate(games)[name].rating


@pytest.mark.parametrize(
    ("entrants", "size", "games"), [(24, 4, 46), (5, 4, 20), (7, 2, 12), (4, 4, 8), (9, 4, 7)]
)
def test_heats_spread_games_opponents_and_places_evenly(entrants, size, games):
    names = [f"e{n}" for n in range(entrants)]
    heats = schedule(names, size, games, random.Random(1))
    played = Counter(chain(*heats))
    met = Counter(pair for heat in heats for pair in permutations(heat, 2))
    places = Counter(place for heat in heats for place in enumerate(heat))
    assert all(len(set(heat)) == size for heat in heats) and set(played.values()) <= {
        games,
        games + 1,
    }
    for counts in (
        [met[pair] for pair in permutations(names, 2)],
        [places[p] for p in product(range(size), names)],
    ):
        assert max(counts) - min(counts) <= 3
