"""A snake room's leaderboard."""

from ...games.snake.engine import SnakeGame
from ..seats import Seats
from .frames import Leaderboard, Standing
from .rounds import Round


def leaderboard_of(game: SnakeGame, seats: Seats, round: Round | None = None) -> Leaderboard:
    """List every seat by crowns, then length, then name, with the round's ranking if any."""
    standings = []
    for id, seat in seats.by_id.items():
        snake = game.snakes.get(id)
        standing = Standing(
            name=seat.name,
            crowns=seat.crowns,
            length=len(snake.body) if snake else 0,
            alive=snake is not None,
            country=seat.country,
        )
        standings.append(standing)
    standings.sort(key=lambda standing: (-standing.crowns, -standing.length, standing.name))
    placings = round.standings(seats.removed) if round else ()
    return Leaderboard(tuple(standings), placings)
