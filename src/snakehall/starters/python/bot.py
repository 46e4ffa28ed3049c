from typing import Any

from connection import play

STEPS = [(0, -1), (1, 0), (0, 1), (-1, 0)]  # 0 up, 1 right, 2 down, 3 left


def move(state: dict[str, Any], me: dict[str, Any]) -> int:
    """Called once a tick. Edit this: it heads for the oldest food, and looks out for nothing."""
    x, y = me["body"][0]
    food_x, food_y = state["foods"][0] if state["foods"] else (x, y)
    ways = [way for way in range(4) if way != (me["dir"] + 2) % 4]
    return min(ways, key=lambda w: abs(x + STEPS[w][0] - food_x) + abs(y + STEPS[w][1] - food_y))


if __name__ == "__main__":
    play(move, "{{ADDRESS}}", "{{NAME}}")
