"""The games of one against one that `mark` and `compare` play."""

from ..match.match import Match
from ..mistakes import MistakeError
from ..players.limits import LONGEST_GAME, USUAL_MOVE_MS, USUAL_URL_MS
from ..tournament.referee import Referee
from .rules import find_rules


def referee_of_duels(rules: str, move_ms: int | None = None) -> tuple[str, Referee]:
    """Return the preset that these rules start from, and a referee for them."""
    preset, chosen = find_rules(rules)
    if chosen.max_players < 2 or not Match(chosen, "ab", seed=0).fits:
        raise MistakeError("These rules have no room for 2 snakes.")
    return preset, Referee(chosen, LONGEST_GAME, move_ms or USUAL_MOVE_MS, move_ms or USUAL_URL_MS)
