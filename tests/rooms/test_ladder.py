"""The ladder tells the truth: the real room, on a virtual clock, with bots of known strength."""

from itertools import combinations
from statistics import fmean

from benchmarks.simulated_class import BEST, FAIR, HOPELESS, WEAK, Program, SimulatedClass

SUICIDAL = 1.0
SHORT_GAMES = {"max_ticks": 60}


def names(count):
    return [f"p{number}" for number in range(count)]


def test_going_offline_freezes_a_rating_and_those_who_improve_pass_it():
    pupils = SimulatedClass(1, **SHORT_GAMES)
    for name in ["simple", *names(7)]:
        pupils.enter(name, WEAK)
    pupils.run(40)
    pupils.leave("simple")
    pupils.run(10)
    frozen = pupils.ladder["simple"].rating
    pupils.programs = dict.fromkeys(pupils.programs, Program(BEST))
    pupils.run(150)
    assert pupils.ladder["simple"].rating == frozen
    assert min(pupils.ladder[name].rating for name in names(7)) > frozen


def test_beating_names_of_ones_own_earns_no_top_seed():
    pupils = SimulatedClass(2, **SHORT_GAMES)
    pupils.enter("farmer", WEAK)
    for name in "abc":
        pupils.enter(name, SUICIDAL)
    pupils.run(60)
    for name in list(pupils.programs):
        pupils.leave(name)
    for name in names(4):
        pupils.enter(name, BEST)
    pupils.run(80)
    pupils.enter("farmer", WEAK)
    assert pupils.start_final(4) == set(names(4))


def test_improving_is_about_as_quick_as_renaming_and_keeps_a_rank():
    pupils = SimulatedClass(3, **SHORT_GAMES)
    pupils.enter("ana", HOPELESS)
    for name in names(4):
        pupils.enter(name, WEAK)
    while pupils.ladder["ana"].games < 100:
        pupils.run(10)
    pupils.programs["ana"] = Program(BEST)
    pupils.enter("renamed", BEST)
    for _ in range(60):
        pupils.run(1)
        assert pupils.ladder["ana"].rank
    best_of_the_rest = max(pupils.ladder[name].rating for name in names(4))
    assert min(pupils.ladder[name].rating for name in ("ana", "renamed")) > best_of_the_rest


def test_long_lived_entrants_meet_evenly():
    pupils = SimulatedClass(4)
    for name in names(8):
        pupils.enter(name, BEST)
    pupils.run(120)
    meetings = [pupils.meetings[pair] for pair in combinations(names(8), 2)]
    assert 0 < max(meetings) <= 2 * fmean(meetings)


def test_a_slow_entrant_delays_no_newcomers_rank():
    pupils = SimulatedClass(5)
    for name in names(3):
        pupils.enter(name, BEST, thinks_s=0.3)
    pupils.enter("quick", FAIR)
    pupils.run(90)
    assert pupils.ladder["quick"].rank


def test_the_default_final_has_the_best_though_they_are_too_slow_to_be_ranked():
    pupils = SimulatedClass(6)
    for name in names(2):
        pupils.enter(name, BEST, thinks_s=0.3)
    for name in "abc":
        pupils.enter(name, WEAK)
    pupils.run(80)
    assert not all(pupils.ladder[name].rank for name in names(2))
    assert pupils.start_final(2) == set(names(2))
