"""Finding out whether a brain can play at all, before it replaces an entry that can."""

import math
import re

from ..players.python_brain import HOME, USUAL_MAIN
from ..rooms.contest.game_result import Report
from ..rooms.contest.plan import Hosted, Plan
from ..rooms.contest.rules import ContestRules
from ..rooms.contest.thinking import play_whole

_MOVES = 5
_HURRIED_S = 3  # of CPU time
_PLACE = re.compile(rf'File "/{re.escape(HOME + USUAL_MAIN)}", line (\d{{1,9}})')


def try_out(rules: ContestRules, code: bytes, is_hurried: bool) -> tuple[Report | None, float]:
    """Play the first moves of a game. Return how that went, and the CPU time that it took.

    There is no report if it was given up. It is always the same game, so the verdict repeats.
    """
    entry = Hosted("entry", "entry", luck=1, document="code")
    rivals = [
        Hosted(str(place), str(place), luck=place, bot="careful", is_guest=True)
        for place in range(1, rules.snakes_per_game)
    ]
    plan = Plan("trial", "", rules, seed=1, hosted=(entry, *rivals), last_tick=_MOVES)
    played = play_whole(plan, _HURRIED_S if is_hurried else math.inf, {entry.document: code})
    return (played.result.reports[entry.member] if played.result else None), played.cpu_s


def line_of(error: str) -> int | None:
    """Return the innermost line of brain.py that an error names."""
    lines = _PLACE.findall(error)
    return int(lines[-1]) if lines else None
