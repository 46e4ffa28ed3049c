"""The ladder tells the truth: real brains play real games in the room, on a virtual clock."""

from itertools import combinations
from statistics import fmean, median

from benchmarks.ladder import companies_of, ranges_of_programs, rating_among, twins_that_agree
from benchmarks.simulated_class import CAREFUL, CRASHER, SIMPLE, SimulatedClass, blundering

WEAK = blundering(1 / 15)
SHORT_GAMES = {"max_ticks": 40}


def names(count):
    return [f"p{number}" for number in range(count)]


def test_one_brain_gets_one_rating_in_any_company():
    companies = companies_of(SIMPLE).values()
    ratings = [rating_among(SIMPLE, company, seed=1, **SHORT_GAMES) for company in companies]
    assert max(ratings) - min(ratings) < 4


def test_two_entries_of_one_brain_differ_as_little_as_the_ladder_says():
    assert fmean(twins_that_agree(SIMPLE, twins=8, seed=1, **SHORT_GAMES)) >= 19 / 20


def test_an_unchanged_program_keeps_a_steady_rating():
    assert median(ranges_of_programs(SIMPLE, programs=3, seed=1, max_ticks=25)) < 4


def test_a_class_that_improves_at_once_passes_a_simple_program_that_has_left():
    pupils = SimulatedClass(1, **SHORT_GAMES)
    for name in ["simple", *names(3)]:
        pupils.connect(name, SIMPLE if name == "simple" else CRASHER)
    pupils.run_until(lambda: pupils.ladder["simple"].games >= 30)
    pupils.disconnect("simple")
    pupils.run(10)
    frozen = pupils.ladder["simple"].rating
    games_before = {name: pupils.ladder[name].games for name in names(3)}
    for name in names(3):
        pupils.connect(name, CAREFUL)
    pupils.run_until(
        lambda: all(pupils.ladder[n].rank < pupils.ladder["simple"].rank for n in names(3))
    )
    assert pupils.ladder["simple"].rating == frozen
    assert all(pupils.ladder[name].games - games_before[name] < 100 for name in names(3))


def test_no_trick_keeps_a_weak_entry_above_a_better_one():
    pupils = SimulatedClass(2, **SHORT_GAMES)
    pupils.enter("honest", blundering(1 / 100))

    def is_above_the_honest_one():
        ranked = [name for name, row in pupils.settle().items() if row.rank and not row.bot]
        return ranked[0] == "sly"

    pupils.enter("sly", CAREFUL)
    assert is_above_the_honest_one()
    # She swaps a borrowed brain for her own, and stops it before it has lost what it inherited.
    pupils.enter("sly", WEAK)
    pupils.withdraw("sly")
    assert not is_above_the_honest_one()
    pupils.enter("sly", CAREFUL)
    pupils.run_until(lambda: pupils.ladder["sly"].rank)
    pupils.withdraw("sly")
    assert not is_above_the_honest_one()
    # A program takes nothing over, and nor does an entry that only fails.
    pupils.connect("sly", WEAK)
    assert pupils.ladder["sly"].uncertainty > 9
    pupils.enter("sly", "def move(game): 1 / 0")
    assert not is_above_the_honest_one()
    pupils.enter("sly", WEAK)
    assert not is_above_the_honest_one()


def test_beating_programs_of_ones_own_earns_no_top_seed():
    pupils = SimulatedClass(2, **SHORT_GAMES)
    pupils.connect("farmer", WEAK)
    for name in "abc":
        pupils.connect(name, CRASHER)
    pupils.run(40)
    for name in list(pupils.programs):
        pupils.disconnect(name)
    for name in names(2):
        pupils.connect(name, CAREFUL)
    pupils.run(40)
    pupils.connect("farmer", WEAK)
    assert pupils.start_final(2) == set(names(2))


def test_long_lived_programs_meet_evenly():
    pupils = SimulatedClass(4, **SHORT_GAMES)
    for name in names(8):
        pupils.connect(name, CAREFUL)
    pupils.run(50)
    meetings = [pupils.meetings[pair] for pair in combinations(names(8), 2)]
    assert 0 < max(meetings) <= 2 * fmean(meetings)


def test_a_slow_program_delays_no_newcomers_rank():
    pupils = SimulatedClass(5)
    for name in names(3):
        pupils.connect(name, CAREFUL, thinks_s=0.3)
    pupils.connect("quick", blundering(1 / 60))
    pupils.run(90)
    assert pupils.ladder["quick"].rank


def test_the_default_final_has_the_best_though_they_are_too_slow_to_be_ranked():
    pupils = SimulatedClass(6)
    for name in names(2):
        pupils.connect(name, CAREFUL, thinks_s=0.3)
    for name in "abc":
        pupils.connect(name, WEAK)
    pupils.run(80)
    assert not all(pupils.ladder[name].rank for name in names(2))
    assert pupils.start_final(2) == set(names(2))
