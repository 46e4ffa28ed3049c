"""A room that plays snake."""

import secrets
from contextlib import suppress

from msgspec.structs import astuple

from ..games.snake.board import Cell
from ..games.snake.engine import Outcome, SnakeGame
from ..games.snake.rules import SnakeRules
from .checkpoints import TICK_MARGIN, Checkpoint, SavedSeat, SnakeCheckpoint
from .commands import HOUSE, Action, ConnectionId, Join, Respawn, Turn
from .config import RoomConfig
from .frames import (
    Crown,
    Death,
    Event,
    Frame,
    Leaderboard,
    Restart,
    SnakeState,
    Standing,
    State,
    Status,
)
from .notices import Died, Finished, RefusedError
from .room import Room
from .seats import Seat

RESPAWN_DELAY_MS = 1000


class SnakeRoom(Room):
    def __init__(self, config: RoomConfig) -> None:
        assert isinstance(config.rules, SnakeRules)
        super().__init__(config)
        self.rules = config.rules
        self.period_ms = self.rules.tick_ms
        self.game = SnakeGame(
            self.rules, secrets.randbits(63) if config.seed is None else config.seed
        )
        self.tick = 0
        self.bots = list(config.bots)  # those that should be here, seats allowing
        self._played_ms = 0
        self._died_at: dict[int, int] = {}  # of players without a living snake
        self._events: list[Event] = []
        self._last_food: Cell = (0, 0)

    def advance(self, now: float) -> None:
        self.seats.expire(now)
        self.seat_bots(now)
        self._played_ms += self.period_ms
        was_restarting = self.game.restart_ms is not None
        outcome = self.game.step(self.period_ms)
        if was_restarting and self.game.restart_ms is None:
            self._forget_old_snakes()
        self._announce(outcome)
        for id in [id for id in self._died_at if self.seats.by_id[id].join.respawn == "automatic"]:
            self._respawn_if_due(id)
        self._publish()
        if outcome.winners and self.game.restart_ms is not None:
            for seat in self.seats.by_connection.values():
                self._tell(seat, Finished(won=seat.id in outcome.winners))

    def seat_bots(self, now: float) -> None:
        for number, bot in enumerate(self.bots, 1):
            if self.seats.playing >= self.rules.max_players:
                break
            if (HOUSE, number) not in self.seats.by_connection:
                with suppress(RefusedError):  # no room on the board, or a person has its name
                    self._join(
                        (HOUSE, number),
                        Join(f"{bot}-bot-{number}", bot=bot, respawn="automatic"),
                        now,
                    )

    def state(self) -> State:
        game, seats, palette = self.game, self.seats.by_id, self.rules.palette
        drawn = game.snakes | game.corpses
        snakes = []
        for id in sorted(drawn):
            snake, seat = drawn[id], seats[id]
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
                    id in self.seats.bots,
                )
            )
        status = Status(self.period_ms, restarting=game.restart_ms is not None)
        board = game.board
        return State(
            self.tick, board.width, board.height, tuple(game.food.cells), tuple(snakes), status
        )

    def leaderboard(self) -> Leaderboard:
        lengths = {id: len(snake.body) for id, snake in self.game.snakes.items()}
        players = [
            Standing(seat.name, seat.crowns, lengths.get(id, 0), id in lengths, seat.country)
            for id, seat in self.seats.by_id.items()
        ]
        return Leaderboard(tuple(sorted(players, key=lambda p: (-p.crowns, -p.length, p.name))))

    def checkpoint(self) -> SnakeCheckpoint:
        seats = tuple(
            SavedSeat(id, s.name, s.lock, s.crowns, s.country, s.snake or self.game.save_snake(id))
            for id, s in self.seats.by_id.items()
        )
        return SnakeCheckpoint(self.tick, self.game.save(), seats, self.seats.guests)

    def restore(self, checkpoint: Checkpoint, now: float) -> None:
        if isinstance(checkpoint, SnakeCheckpoint):
            self.tick = checkpoint.tick + TICK_MARGIN
            self.game.restore(checkpoint.game)
            self.seats.restore((Seat(*astuple(seat)) for seat in checkpoint.seats), now)
            self.seats.guests = checkpoint.guests

    def _join(self, connection: ConnectionId, join: Join, now: float) -> None:
        seat = self.seats.find(connection, join, now)
        # Clients that assume a heading get a new snake, unless they are only carrying on.
        saved = seat.snake if join.heading is None or join.repeated else None
        if seat.connection is None and not self.game.add(seat.id, join.heading, saved):
            raise RefusedError(
                "at_capacity", "The board has no room for another snake. Join again in a moment."
            )
        self.outbox += self.seats.take(seat, connection, join, now)

    def _play(self, seat: Seat, action: Action, now: float) -> None:
        snake = self.game.snakes.get(seat.id)
        match action:
            case Turn(direction, queued) if snake:
                (snake.queue_turn if queued else snake.turn)(direction)
            case Turn():
                if seat.join.respawn == "on-turn":
                    self._respawn_if_due(seat.id)
            case Respawn():
                if not snake and not self._respawn(seat.id):
                    raise RefusedError("no_room", "The board has no room now. Try again soon.")
            case _:
                raise RefusedError("wrong_game", "That is for tic-tac-toe; this room plays snake.")

    def _withdraw(self, seat: Seat) -> None:
        seat.snake = self.game.save_snake(seat.id)
        self.game.remove(seat.id)
        self._died_at.pop(seat.id, None)

    def _greet_follower(self) -> None:
        pass  # every tick makes a frame

    def _respawn_if_due(self, id: int) -> None:
        if self._played_ms - self._died_at[id] >= RESPAWN_DELAY_MS:
            self._respawn(id)

    def _respawn(self, id: int) -> bool:
        if self.game.spawn(id):
            del self._died_at[id]
        return id in self.game.snakes

    def _forget_old_snakes(self) -> None:
        """Everyone has just been reborn, so nobody may come back with the length they had."""
        self._died_at.clear()
        for seat in self.seats.by_id.values():
            seat.snake = None

    def _announce(self, outcome: Outcome) -> None:
        for id, cause in outcome.deaths.items():
            seat = self.seats.by_id[id]
            self._died_at[id] = self._played_ms
            self._events.append(Death(seat.name, cause))
            self._tell(seat, Died(cause))
        winners = [self.seats.by_id[id] for id in outcome.winners]
        for seat in winners:
            seat.crowns += 1
            self._events.append(Crown(seat.name, seat.crowns))
        if winners and self.game.restart_ms is not None:
            self._events.append(Restart(tuple(s.name for s in winners), self.game.restart_ms))

    def _publish(self) -> None:
        self.tick += 1
        self._last_food = next(iter(self.game.food.cells), self._last_food)
        ranked = self.tick % self.rules.leaderboard_interval_ticks == 0
        leaderboard = self.leaderboard() if ranked else None
        self.outbox.append(Frame(self.state(), tuple(self._events), leaderboard, self._last_food))
        self._events.clear()
