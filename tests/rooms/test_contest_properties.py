"""Whatever entrants and the host do, a contest neither crashes, spins nor sleeps on its work."""

import contextlib
import math
import random

import pytest

from snakehall.mistakes import MistakeError
from snakehall.rooms.commands import Disconnect, Join, Leave, Watched
from snakehall.rooms.contest.messages import (
    NewClass,
    RemoveEntrant,
    ResetLadder,
    SetEntries,
    StartFinal,
    StopFinal,
)
from snakehall.rooms.orders import Release
from snakehall.rooms.snake.orders import Pause, Resume
from tests.rooms.hall import Hall, greedy, into_the_wall

KEYS = {"max_entrants": 5, "max_ticks": 15, "disconnect_timeout_s": 2, "max_held_seats": 2}
NUMBERS = range(1, 9)
MOST_ADVANCES_AT_ONCE = 50


class WatchfulHall(Hall):
    """Fails if the room is advanced again and again while no time passes."""

    def wait(self, seconds):
        moments = []

        def spins():
            moments.append(self.now)
            assert moments[-MOST_ADVANCES_AT_ONCE:].count(self.now) < MOST_ADVANCES_AT_ONCE
            return False

        self.run(seconds, until=spins)


def act(hall, chance):
    number = chance.choice(NUMBERS)
    name = f"e{number}"
    roll = chance.random()
    if roll < 0.4:
        hall.steered[number] = chance.choice([greedy, greedy, into_the_wall, None])
        hall.do(number, Join(name, chance.choice([None, "secret"])))
    elif roll < 0.6:
        hall.do(number, chance.choice([Leave(), Disconnect()]))
    elif roll < 0.65:
        hall.do(0, Watched(chance.random() < 0.5))
    elif roll < 0.67:
        if hall.room.roster.named(name):
            hall.rename(name, f"e{chance.choice(NUMBERS)}")
    elif roll < 0.7:
        removed = chance.sample([name, "careful-1", "greedy-1", "random-1"], chance.randrange(5))
        hall.remove_names(*removed)
    else:
        named = tuple(f"e{number}" for number in chance.sample(NUMBERS, 3))
        often = [StartFinal(best_of=1), StartFinal(names=named), Resume(), SetEntries(True)]
        seldom = [StopFinal(), ResetLadder(), NewClass(), Pause(), SetEntries(False)]
        with contextlib.suppress(MistakeError):
            hall.obey(chance.choice([*often, *often, *seldom, Release(name), RemoveEntrant(name)]))


@pytest.mark.parametrize("seed", range(4))
def test_a_random_walk_breaks_nothing(seed, monkeypatch):
    monkeypatch.setattr("snakehall.rooms.room.MAX_ABSENT", 2)
    chance = random.Random(seed)
    hall = WatchfulHall(**KEYS)
    for _ in range(300):
        if chance.random() < 0.02:
            hall = WatchfulHall(checkpoint=hall.saved(), **KEYS)
        act(hall, chance)
        hall.wait(chance.choice([0, 0, 0.1, 1, 3]))

        for name in hall.ladder:
            assert hall.room.view("entrant", {"name": name})
        status = hall.room.status()
        if status.stage == "final" and not status.paused:
            assert hall.room.due < math.inf
