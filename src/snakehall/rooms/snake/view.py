"""A snake room's leaderboard."""

from ...games.snake.engine import SnakeGame
from ..seats import Seats
from .frames import Leaderboard, Standing
from .rounds import Round


def leaderboard_of(game: SnakeGame, seats: Seats, round: Round | None = None) -> Leaderboard:
    lengths = {id: len(snake.body) for id, snake in game.snakes.items()}
    players = [
        Standing(seat.name, seat.crowns, lengths.get(id, 0), id in lengths, seat.country)
        for id, seat in seats.by_id.items()
    ]
    players.sort(key=lambda p: (-p.crowns, -p.length, p.name))
    return Leaderboard(tuple(players), round.standings(seats.removed) if round else ())
