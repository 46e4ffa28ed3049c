"""Dangers that the inherited snake protocols have no way to show."""

from collections.abc import Iterator

from ..games.snake.rules import SnakeRules
from ..rooms.config import Rules


def refuse_hazards(rules: Rules) -> str | None:
    """Return why a protocol that cannot show hazards is unfit for these rules, if it is."""
    if isinstance(rules, SnakeRules) and rules.shrink_every_ticks:
        return "this protocol cannot show hazards, so its players would die of them unseen"
    return None


def warn_of_hunger(rules: Rules) -> Iterator[str]:
    """Yield the caveat of a protocol that cannot show health, if these rules have hunger."""
    if isinstance(rules, SnakeRules) and rules.has_hunger:
        yield "it cannot show health, so its players will not see theirs run out"
