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

    games = []
    for _ in range(games_each):
        order = chance.sample(list(strengths), len(strengths))
        for first in range(0, len(order), size):
            games.append(game(order[first : first + size]))
    return games


@pytest.mark.parametrize(
    ("entrants", "size", "spread", "trials"),
    [(2, 2, 0, 500), (4, 4, 0, 250), (24, 4, 0, 40), (12, 4, 3, 80), (80, 4, 0, 12)],
)
def test_the_truth_is_outside_two_standard_errors_about_one_time_in_twenty(
    entrants, size, spread, trials
):
    chance = random.Random(1)
    misses = 0
    truth = {f"e{n}": spread * (n / (entrants - 1) - 0.5) for n in range(entrants)}
    for _ in range(trials):
        for name, (rating, error) in rate(simulate(truth, 40, size, chance)).items():
            if abs(rating - 25 - 6 * truth[name]) > 2 * error:
                misses += 1
    assert 0.025 < misses / trials / entrants < 0.07


def test_four_times_the_games_halve_the_error_and_known_strengths_come_out_in_order():
    truth = {f"e{n}": (n - 3.5) / 2 for n in range(8)}
    chance = random.Random(1)
    few = rate(simulate(truth, 100, 4, chance))
    many = rate(simulate(truth, 400, 4, chance))
    error_of_few = sum(rating.uncertainty for rating in few.values())
    error_of_many = sum(rating.uncertainty for rating in many.values())
    assert 1.85 < error_of_few / error_of_many < 2.2
    assert sorted(many, key=many.get) == list(truth)
    assert told_apart(many["e0"], many["e1"], 8)
    assert not told_apart(few["e0"], few["e0"], 8)


def test_six_points_are_odds_of_e_to_one_and_a_clean_record_is_finite():
    ana, bo = rate([{"ana": 1, "bo": 2}] * 2718 + [{"ana": 2, "bo": 1}] * 1000).values()
    assert (ana.rating, bo.rating) == (28, 22)
    ana, bo = rate([{"ana": 1, "bo": 2}] * 500).values()
    assert 40 < ana.rating < 60
    assert ana.rating + bo.rating == 50
    assert ana.uncertainty > 1


def test_ties_share_a_rating_and_invert_nothing():
    game = {"a": 1, "b": 1, "c": 1, "d": 4, "e": 5, "f": 6}
    rated = [rating for rating, _ in rate([game]).values()]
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
    assert all(len(set(heat)) == size for heat in heats)
    assert set(played.values()) <= {games, games + 1}
    meetings = [met[pair] for pair in permutations(names, 2)]
    assert max(meetings) - min(meetings) <= 3
    starts = [places[start] for start in product(range(size), names)]
    assert max(starts) - min(starts) <= 3
