"""Who plays whom, so that opponents and starting places are spread evenly."""

import math
import random
from collections import Counter
from collections.abc import Sequence
from itertools import permutations

_CHOICES = 32  # how many of those who wait are looked at for each place

Meetings = Counter[tuple[str, str]]


def pick_heat(
    waiting: Sequence[str], size: int, met: Meetings, chosen: Sequence[str] = ()
) -> list[str]:
    """The first who waits, and then whoever has met those so far least."""
    heat = list(chosen)
    while len(heat) < size and (
        free := [name for name in waiting[: _CHOICES + size] if name not in heat]
    ):
        heat.append(min(free, key=lambda name: sum(met[name, other] ** 2 for other in heat)))
    return heat


def note_meeting(heat: Sequence[str], met: Meetings, count: int = 1) -> None:
    for pair in permutations(heat, 2):
        met[pair] += count


def schedule(
    names: Sequence[str], size: int, games_each: int, chance: random.Random
) -> list[list[str]]:
    """Nobody is more than one game ahead of another. A heat is in the order of its places."""
    met: Meetings = Counter()
    heats: list[list[str]] = []
    waiting: list[str] = []
    for _ in range(math.ceil(len(names) * games_each / size)):
        heat = pick_heat(waiting, size, met)
        if len(heat) < size:
            leftovers, waiting = heat, chance.sample(names, len(names))
            heat = pick_heat(waiting, size, met, leftovers)
        else:
            leftovers = []
        for name in heat[len(leftovers) :]:
            waiting.remove(name)
        note_meeting(heat, met)
        heats.append(heat)
    if size < len(names):
        _even_out(heats, met, chance)
    places: Counter[tuple[str, int]] = Counter()
    return [_seat(heat, places, chance) for heat in heats]


def _even_out(heats: list[list[str]], met: Meetings, chance: random.Random) -> None:
    """The last heats of each round had no choice, so entrants swap where that helps."""
    for _ in range(min(60 * len(heats), 30_000)):
        one, other = chance.choice(heats), chance.choice(heats)
        n, m = chance.randrange(len(one)), chance.randrange(len(other))
        a, b = one[n], other[m]
        if a in other or b in one:
            continue
        moves = [(a, b, name) for name in one if name not in other and name != a]
        moves += [(b, a, name) for name in other if name not in one and name != b]
        if sum(met[coming, name] + 1 - met[going, name] for going, coming, name in moves) <= 0:
            for heat, place, name in (one, n, b), (other, m, a):
                note_meeting(heat, met, -1)
                heat[place] = name
                note_meeting(heat, met)


def _seat(heat: list[str], places: Counter[tuple[str, int]], chance: random.Random) -> list[str]:
    turned = [heat[n:] + heat[:n] for n in range(len(heat))]
    shuffled = [chance.sample(heat, len(heat)) for _ in range(8)]
    order = min(
        turned + shuffled,
        key=lambda order: sum(places[name, n] ** 2 for n, name in enumerate(order)),
    )
    places.update((name, n) for n, name in enumerate(order))
    return order
