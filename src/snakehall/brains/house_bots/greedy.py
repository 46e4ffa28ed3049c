"""A brain that makes the safe move nearest to food."""

from snakehall import Direction, Game


def move(game: Game) -> Direction | None:
    return game.toward(game.food)
