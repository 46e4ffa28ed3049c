"""A room's rules in a sentence."""

from ...games.snake.rules import SnakeRules
from ..config import Rules


def summarise(rules: Rules) -> str:
    if not isinstance(rules, SnakeRules):
        return "Get three in a row against whoever comes next."
    if not rules.snake_win_length:
        goal = "Grow as long as you can"
    elif rules.on_win == "restart":
        goal = f"Be the first to length {rules.snake_win_length}"
    else:
        goal = f"Reach length {rules.snake_win_length} for a crown"
    dangers = {
        ("wrap", False): "edges wrap and nothing can hurt you",
        ("wrap", True): "edges wrap but snakes kill",
        ("kill", False): "only the walls kill",
        ("kill", True): "walls and snakes kill",
    }[rules.edges, rules.bodies_collide]
    return f"{goal}, on a {rules.board_width}x{rules.board_height} board where {dangers}."
