"""A snake game and its seats, as everyone is shown them."""

from msgspec import UNSET

from ...games.snake.engine import SnakeGame
from ...replays.state import SnakeState, State, Status
from ..seats import Seats
from .frames import Leaderboard, Standing
from .rounds import Round


def state_of(game: SnakeGame, seats: Seats, tick: int, status: Status) -> State:
    palette, drawn = game.rules.palette, game.snakes | game.corpses
    snakes = []
    for id in sorted(drawn):
        snake, seat = drawn[id], seats.by_id[id]
        snakes.append(
            SnakeState(
                id,
                seat.name,
                tuple(snake.body),
                snake.heading,
                id in game.snakes,
                snake.score,
                seat.crowns,
                palette[id % len(palette)],
                seat.country,
                id in seats.bots,
                snake.health if game.rules.max_health else UNSET,
            )
        )
    board = game.board
    return State(tick, board.width, board.height, tuple(game.food.cells), tuple(snakes), status)


def leaderboard_of(game: SnakeGame, seats: Seats, round: Round | None = None) -> Leaderboard:
    lengths = {id: len(snake.body) for id, snake in game.snakes.items()}
    players = [
        Standing(seat.name, seat.crowns, lengths.get(id, 0), id in lengths, seat.country)
        for id, seat in seats.by_id.items()
    ]
    players.sort(key=lambda p: (-p.crowns, -p.length, p.name))
    return Leaderboard(tuple(players), round.standings(seats.removed) if round else ())
