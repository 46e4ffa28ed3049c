"""A snake room's leaderboard."""

import math

from ...games.snake.engine import SnakeGame
from ...replays.state import LEADERS
from ..seats import Seats
from .frames import Leaderboard, Standing
from .rounds import Round

# A longer ranking is sent less often, so that it costs a client about this many rows a tick.
_ROWS_A_TICK = 20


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
    placings = round.standings(seats) if round else ()
    return Leaderboard(tuple(standings), placings)


class RankingWatch:
    """A round's clock has only the leaders. This tells when the others' ranks need sending."""

    def __init__(self) -> None:
        self._scores: list[tuple[str, int, int, int]] = []  # as they were last seen

    def has_news(self, round: Round | None, tick: int, paused: bool) -> bool:
        if not round or round.phase != "playing" or len(round.tallies) <= LEADERS:
            self._scores.clear()
            return False
        every_ticks = math.ceil(len(round.tallies) / _ROWS_A_TICK)
        if tick % every_ticks and not paused:
            return False
        scores = [
            (member, score.crowns, score.food, score.deaths)
            for member, score in round.tallies.items()
        ]
        has_changed = scores != self._scores
        self._scores = scores
        return has_changed
