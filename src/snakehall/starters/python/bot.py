from typing import Any

from connection import play

STEPS = [(0, -1), (1, 0), (0, 1), (-1, 0)]  # 0 up, 1 right, 2 down, 3 left


def move(state: dict[str, Any], me: dict[str, Any]) -> int:
    """Choose a direction, once a tick.

    Edit this. So far it heads for the oldest food, and looks out for nothing.
    """
    straight_on: int = me["dir"]
    if not state["foods"]:
        return straight_on
    x, y = me["body"][0]
    food_x, food_y = state["foods"][0]

    def distance_to_food(direction: int) -> int:
        step_x, step_y = STEPS[direction]
        across: int = abs(x + step_x - food_x)
        down: int = abs(y + step_y - food_y)
        return across + down

    backwards = (straight_on + 2) % 4
    directions = [direction for direction in range(4) if direction != backwards]
    return min(directions, key=distance_to_food)


if __name__ == "__main__":
    play(move, "{{ADDRESS}}", "{{NAME}}")
