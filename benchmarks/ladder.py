"""How truly the ladder rates. Real brains play real games, on a virtual clock."""

import math
import random
from collections.abc import Sequence
from functools import partial
from itertools import combinations
from statistics import median
from typing import Any

from snakehall.players.sources import HouseSource
from snakehall.ratings.model import rate
from snakehall.rooms.contest.ladder import HOUSE_RATINGS
from snakehall.rooms.contest.rules import CONTEST_PRESETS
from snakehall.tournament.referee import Heat, Referee

from .servers import Server
from .simulated_class import (
    AHEAD,
    CAREFUL,
    CRASHER,
    ROOMY,
    SIMPLE,
    WALLS,
    SimulatedClass,
    blundering,
)


def companies_of(code: str) -> dict[str, list[str]]:
    return {
        "crashers": [CRASHER] * 2,
        "its own copies": [code] * 2,
        "better bots": [CAREFUL] * 2,
        "a mixed class": [CRASHER, WALLS, SIMPLE, CAREFUL],
    }


def rating_among(code: str, company: list[str], seed: int, **keys: Any) -> float:
    pupils = SimulatedClass(seed, **keys)
    for number, each in enumerate([code, *company]):
        pupils.enter(f"p{number}", each)
    pupils.run_until(lambda: pupils.ladder["p0"].settled, step_s=0.1)
    return float(pupils.ladder["p0"].rating)


def twins_that_agree(code: str, twins: int, seed: int, **keys: Any) -> list[bool]:
    """For each pair of entries of one brain, tell whether they differ as little as is stated."""
    pupils = SimulatedClass(seed, **keys)
    for number in range(twins):
        pupils.enter(f"p{number}", code)
    rows = [row for row in pupils.settle().values() if row.hosted]
    return [
        abs(one.rating - other.rating) < 2 * math.hypot(one.uncertainty, other.uncertainty)
        for one, other in combinations(rows, 2)
    ]


def ranges_of_programs(code: str, programs: int, seed: int, **keys: Any) -> list[float]:
    """Return how far the rating of each unchanged program wanders, from game 80 to game 300."""
    pupils = SimulatedClass(seed, **keys)
    seen: dict[str, list[float]] = {f"p{number}": [] for number in range(programs)}
    for name in seen:
        pupils.connect(name, code)

    def all_have_played() -> bool:
        rows = [pupils.ladder[name] for name in seen]
        for row in rows:
            if 80 <= row.games <= 300:
                seen[row.name].append(row.rating)
        return all(row.games >= 300 for row in rows)

    pupils.run_until(all_have_played)
    return [max(ratings) - min(ratings) for ratings in seen.values()]


async def ratings(peers: Sequence[Server]) -> None:
    """whether a rating means the same in any company, and is as sure as it says"""
    for title, code in {"simple": SIMPLE, "ahead": AHEAD}.items():
        for company, others in companies_of(code).items():
            found = [rating_among(code, others, seed) for seed in range(5)]
            print(f"{title} among {company}: {median(found):.1f} ({min(found)}-{max(found)})")
    agreements = [
        agrees
        for seed, code in enumerate([WALLS, SIMPLE, ROOMY, AHEAD] * 2)
        for agrees in twins_that_agree(code, 8, seed)
    ]
    print(f"{sum(agreements)} of {len(agreements)} pairs of twins are as near as is stated")
    ranges = [each for seed in range(3) for each in ranges_of_programs(SIMPLE, 4, seed)]
    print(f"an unchanged program's range from game 80 to 300: {median(ranges):.1f} points")


async def house(peers: Sequence[Server]) -> None:
    """the house bots' ratings under each preset, with `careful` at 27"""
    chance = random.Random(1)
    for preset in HOUSE_RATINGS:
        rules = CONTEST_PRESETS[preset]
        referee = Referee(rules, rules.max_ticks, rules.think_ms, url_ms=0)
        games = []
        for number in range(300):
            kinds = chance.sample(list(HOUSE_RATINGS[preset]), len(HOUSE_RATINGS[preset]))
            heat = Heat.of(
                number, 1, str(number), {kind: HouseSource(kind, kind) for kind in kinds}
            )
            games.append(referee.play(heat).result.ranks)
        found = rate(games)
        shift = 27 - found["careful"].rating
        figures = [f"{kind} {found[kind].rating + shift:.1f}" for kind in HOUSE_RATINGS[preset]]
        print(f"{preset}: {', '.join(figures)}")


def _hold_a_lesson(seed: int) -> tuple[bool, list[float]]:
    """Return whether the top four seeds were all of the best, and the quick bots' waits.

    Thirty programs come in the first minute. Three of them think for 300 ms. In the second minute,
    ten improve and five go. The final is drawn after five minutes.
    """
    chance = random.Random(seed)
    pupils = SimulatedClass(seed)
    fair = blundering(1 / 60)
    brains = [CAREFUL] * 4 + [fair] * 8 + [blundering(1 / 15)] * 10 + [blundering(1 / 4)] * 8
    codes = {f"pupil-{number}": code for number, code in enumerate(brains)}
    names = list(codes)
    slow = names[0], names[4], names[12]
    came_at = {name: chance.uniform(0, 60) for name in names}
    for name, code in codes.items():
        pupils.at(came_at[name], partial(pupils.connect, name, code, 0.3 if name in slow else 0))
    changing = chance.sample([name for name in names[4:] if name not in slow], 15)
    for name, code in zip(changing, [CAREFUL] * 3 + [fair] * 7, strict=False):
        codes[name] = code
        pupils.at(chance.uniform(60, 120), partial(pupils.connect, name, code))
    for name in changing[10:]:
        pupils.at(chance.uniform(90, 120), partial(pupils.disconnect, name))

    ranked_at: dict[str, float] = {}
    for _ in range(300):
        pupils.run(1)
        ranked_at = {
            name: pupils.now for name, row in pupils.ladder.items() if row.rank
        } | ranked_at
    quick = [name for name in names if name not in slow + tuple(changing[10:])]
    waits = [ranked_at.get(name, 300) - came_at[name] for name in quick]
    return all(codes[name] == CAREFUL for name in pupils.start_final(4)), waits


async def ladder(peers: Sequence[Server]) -> None:
    """how truly and how soon the ladder ranks 30 entrants who come, improve and go"""
    lessons = [_hold_a_lesson(seed) for seed in range(10)]
    right = sum(seeds_were_right for seeds_were_right, _ in lessons)
    waits = [wait for _, of_lesson in lessons for wait in of_lesson]
    print(
        f"the top four seeds were all of the best in {right} runs of {len(lessons)}; a quick bot "
        f"waited {median(waits):.0f} s for a rank, and at most {max(waits):.0f} s"
    )
