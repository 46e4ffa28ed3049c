"""What every pupil's brain is put through: the same duels, against the same opponents.

Nothing about a pupil reaches a duel, and nothing but its moves tells who the opponent is. The brain
is always called "you", its file is always brain.py, and the other snake is always "rival". The
seeds depend only on the test. So the same code always gets the same mark.
"""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import msgspec
from msgspec import Struct

from ..match.match import YOU
from ..players.sources import BrainSource, unique_names
from ..programs.any_brain import find_brain
from ..wording.quoting import quote
from .entrants import as_trusted_as, side_by_side
from .referee import Heat, Referee
from .seeds import Seed

RIVAL = "rival"
USUAL_GAMES = 20
USUAL_OPPONENTS = ("random", "greedy", "careful", "expert")  # the weakest first


class Test(Struct, frozen=True):
    """An exam as a report keeps it. Two marks can be compared only if their tests are equal."""

    rules: str
    games: int
    seed: Seed
    move_ms: int
    opponents: tuple[str, ...]
    details: str  # a digest of the rules themselves, and of the opponents' code


@dataclass(frozen=True)
class Exam:
    referee: Referee
    rules_name: str
    preset: str
    opponents: Mapping[str, BrainSource]  # by name
    games: int  # against each of them
    seed: Seed

    @cached_property
    def test(self) -> Test:
        details = msgspec.json.encode(
            [self.referee, [each.digest for each in self.opponents.values()]]
        )
        return Test(
            rules=self.rules_name,
            games=self.games,
            seed=self.seed,
            move_ms=self.referee.move_ms,
            opponents=tuple(self.opponents),
            details=hashlib.sha256(details).hexdigest(),
        )

    @cached_property
    def duels(self) -> list[tuple[str, int]]:
        """Each duel's opponent and number. They take turns, so that any few are like the rest."""
        return [(name, number) for number in range(1, self.games + 1) for name in self.opponents]

    def heat(self, duel: int, brain: BrainSource) -> Heat:
        opponent, number = self.duels[duel]
        places = [(YOU, brain), (RIVAL, self.opponents[opponent])]
        if number % 2 == 0:
            places.reverse()
        return Heat.of(number, self.seed, f"{opponent}/{number}", dict(places))


def find_opponents(arguments: Sequence[str], trusted: Collection[str]) -> dict[str, BrainSource]:
    """Return each opponent by its name. Those that are `trusted` run outside the sandbox."""
    brains = side_by_side([find_brain(each) for each in arguments])
    _, *names = unique_names([YOU, *(brain.name for brain in brains)])
    return {
        name: as_trusted_as(name in trusted, brain, f"--trust {quote(name)}")
        for name, brain in zip(names, brains, strict=True)
    }
