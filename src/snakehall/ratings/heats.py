"""Who plays whom, so that opponents and starting places are spread evenly.

A heat is the entrants of one game. Heats are picked greedily from a shuffled queue of everyone,
which is refilled when it runs out. Swaps between heats then even out who meets whom, and last
each heat is put in the order of its starting places.
"""

import math
import random
from collections import Counter
from collections.abc import Sequence
from itertools import permutations

_CHOICES = 32  # how many of those who wait are looked at for each place
_SWAPS_PER_HEAT = 60  # how many are tried
_MOST_SWAPS = 30_000
_SHUFFLED_ORDERS = 8  # how many are tried for a heat, beside its rotations

_Meetings = Counter[tuple[str, str]]  # how often two have met, counted each way round
_Starts = Counter[tuple[str, int]]  # how often an entrant has started in a place


def _pick_heat(
    waiting: Sequence[str], size: int, met: _Meetings, chosen: Sequence[str] = ()
) -> list[str]:
    """Fill a heat, adding each time whoever has met its members least. Ties go by the queue.

    The heat starts with those who are `chosen`. It is short if too few are waiting.
    """
    heat = list(chosen)
    front = waiting[: _CHOICES + size]

    def familiarity(name: str) -> int:
        return sum(met[name, member] ** 2 for member in heat)

    while len(heat) < size:
        candidates = [name for name in front if name not in heat]
        if not candidates:
            break
        heat.append(min(candidates, key=familiarity))
    return heat


def _note_meeting(heat: Sequence[str], met: _Meetings, count: int = 1) -> None:
    for pair in permutations(heat, 2):
        met[pair] += count


def schedule(
    names: Sequence[str], size: int, games_each: int, chance: random.Random
) -> list[list[str]]:
    """Return a tournament's heats, each in the order of its starting places.

    Nobody gets more than one game more than anyone else.
    """
    met: _Meetings = Counter()
    heats: list[list[str]] = []
    waiting: list[str] = []
    for _ in range(math.ceil(len(names) * games_each / size)):
        heat = _pick_heat(waiting, size, met)
        leftovers: list[str] = []
        if len(heat) < size:
            leftovers = heat
            waiting = chance.sample(names, len(names))
            heat = _pick_heat(waiting, size, met, chosen=leftovers)
        # The leftovers came from the old queue, so they keep their places in the new one.
        for name in heat[len(leftovers) :]:
            waiting.remove(name)
        _note_meeting(heat, met)
        heats.append(heat)
    if size < len(names):
        _even_out(heats, met, chance)
    starts: _Starts = Counter()
    return [_give_places(heat, starts, chance) for heat in heats]


def _even_out(heats: list[list[str]], met: _Meetings, chance: random.Random) -> None:
    """Swap entrants between heats where that does no harm. A queue's last heats had no choice."""
    for _ in range(min(_SWAPS_PER_HEAT * len(heats), _MOST_SWAPS)):
        heat = chance.choice(heats)
        other_heat = chance.choice(heats)
        name = heat[chance.randrange(len(heat))]
        other_name = other_heat[chance.randrange(len(other_heat))]
        if name in other_heat or other_name in heat:
            continue
        cost = _cost_of_swap(heat, other_heat, met, going=name, coming=other_name)
        cost += _cost_of_swap(other_heat, heat, met, going=other_name, coming=name)
        if cost <= 0:
            _substitute(heat, met, going=name, coming=other_name)
            _substitute(other_heat, met, going=other_name, coming=name)


def _cost_of_swap(
    heat: list[str], other_heat: list[str], met: _Meetings, going: str, coming: str
) -> int:
    """Measure what one heat's side of a swap adds to the sum of the squares of the meetings."""
    cost = 0
    for member in heat:
        # Someone who is in both heats meets the same entrants as before.
        if member != going and member not in other_heat:
            cost += met[coming, member] + 1 - met[going, member]
    return cost


def _substitute(heat: list[str], met: _Meetings, going: str, coming: str) -> None:
    _note_meeting(heat, met, count=-1)
    heat[heat.index(going)] = coming
    _note_meeting(heat, met)


def _give_places(heat: list[str], starts: _Starts, chance: random.Random) -> list[str]:
    """Order a heat so that its entrants get the places that they have had least, and count them."""

    def repetition(order: list[str]) -> int:
        return sum(starts[name, place] ** 2 for place, name in enumerate(order))

    rotations = [heat[first:] + heat[:first] for first in range(len(heat))]
    shuffles = [chance.sample(heat, len(heat)) for _ in range(_SHUFFLED_ORDERS)]
    best = min(rotations + shuffles, key=repetition)
    for place, name in enumerate(best):
        starts[name, place] += 1
    return best
