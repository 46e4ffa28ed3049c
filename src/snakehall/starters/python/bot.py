from board import Direction, Game, distance, is_contested, is_cramped, safe_moves, step
from connection import play


def move(game: Game) -> Direction:
    """Return "up", "right", "down" or "left". This is called once a tick.

    Edit this. So far it keeps out of trouble, and heads for the nearest food. It pays no heed to
    `game.hazards`. board.py says what is in `game`.
    """
    moves = safe_moves(game)
    if not moves:
        return game.me.direction

    def cost(direction: Direction) -> tuple[bool, bool, int]:
        cell = step(game, game.me.head, direction)
        to_food = min((distance(game, cell, food) for food in game.foods), default=0)
        # Tuples are compared from the left, and False is less than True.
        return is_cramped(game, cell), is_contested(game, cell), to_food

    return min(moves, key=cost)


if __name__ == "__main__":
    play(move, "{{ADDRESS}}", "{{NAME}}")
