"""A snake game and its seats, as everyone is shown them."""

from collections.abc import Iterable

from msgspec import UNSET

from ...brains.position import EngineSnake, Position
from ...games.snake.engine import SnakeGame
from ...games.snake.rules import SnakeRules
from ..seats import Seats
from .frames import Death, Leaderboard, SnakeState, Standing, State, Status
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


def position_of(state: State, rules: SnakeRules, deaths: Iterable[Death] = ()) -> Position:
    """A state as brains see it."""
    living = {
        s.name: EngineSnake(s.body, int(s.dir), s.score, s.crowns, s.health or None)
        for s in state.snakes
        if s.alive
    }
    clock = state.status.round
    seconds_left = clock.seconds_left if clock and clock.phase == "playing" else None
    causes = {death.name: death.cause for death in deaths}
    return Position(
        rules, living, state.foods, state.tick, state.status.tick_ms, seconds_left, causes
    )
