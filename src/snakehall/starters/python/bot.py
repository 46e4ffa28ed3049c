from typing import Any

from connection import play

STEPS = [(0, -1), (1, 0), (0, 1), (-1, 0)]  # 0 up, 1 right, 2 down, 3 left


def move(state: dict[str, Any], me: dict[str, Any]) -> int:
    """Choose a direction, once a tick.

    Edit this. So far it heads for the oldest food, and looks out for nothing.
    """
    x, y = me["body"][0]
    food_x, food_y = state["foods"][0] if state["foods"] else (x, y)

    def distance_to_food(direction: int) -> int:
        step_x, step_y = STEPS[direction]
        across: int = abs(x + step_x - food_x)
        down: int = abs(y + step_y - food_y)
        return across + down

    backwards = (me["dir"] + 2) % 4
    directions = [direction for direction in range(4) if direction != backwards]
    return min(directions, key=distance_to_food)


if __name__ == "__main__":
    play(move, "{{ADDRESS}}", "{{NAME}}")
