"""A room that plays snake."""

import secrets
from contextlib import suppress

from msgspec.structs import astuple

from ...games.snake.board import Cell
from ...games.snake.engine import Outcome, SnakeGame
from ...games.snake.rules import SnakeRules
from ...mistakes import MistakeError
from ..checkpoints import TICK_MARGIN, Checkpoint, SavedSeat, SnakeCheckpoint
from ..commands import ConnectionId, Join, Move, Respawn, Turn
from ..config import RoomConfig
from ..frames import Frame
from ..notices import RefusedError
from ..orders import AddBot, Order, Pause, RemoveBot, Resume, SetSpeed, StartRound, Step, StopRound
from ..results import Result
from ..room import Room
from ..seats import Seat
from .bot_seats import BotSeats
from .frames import Crown, Death, Event, Restart, State, Status
from .messages import Died, Finished
from .rounds import Round, rank
from .view import leaderboard_of, state_of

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
        self.paused = False
        self.round: Round | None = None
        self.bot_seats = BotSeats(config.bots)
        self._played_ms = 0
        self._died_at: dict[int, int] = {}  # of players without a living snake
        self._events: list[Event] = []
        self._last_food: Cell = (0, 0)
        self._shown: State | None = None

    @property
    def busy(self) -> bool:
        return self.round is not None and not self.paused

    def wind_up(self) -> None:
        if self.round:
            self._stop_round()
        self.round, self.paused = None, False

    def advance(self, now: float) -> None:
        self.seats.expire(now)
        self.seat_bots(now)
        if not self.paused:
            self._play_tick()
        elif self.state() != self._shown:
            self._publish()

    def seat_bots(self, now: float) -> None:
        for connection, join in self.bot_seats.joins():
            if connection not in self.seats.by_connection:
                with suppress(RefusedError):  # the room is full, or a person has its name
                    self._join(connection, join, now)

    def obey(self, order: Order, now: float) -> None:
        match order:
            case StartRound():
                self._start_round(order)
            case StopRound():
                self._stop_round()
            case Pause() | Resume():
                self.paused = isinstance(order, Pause)
            case Step():
                self.paused = True
                self._play_tick()
            case SetSpeed(tick_ms):
                self.period_ms = tick_ms
            case AddBot(name):
                self.bot_seats.add(name)
                self.seat_bots(now)
            case RemoveBot(name):
                if seat := self.seats.by_connection.get(self.bot_seats.remove(name)):
                    self.release(seat)
            case _:
                super().obey(order, now)

    def status(self) -> Status:
        clock = self.round.clock() if self.round else None
        restarting = self.game.restart_ms is not None or bool(clock and clock.phase == "countdown")
        return Status(self.period_ms, self.paused, restarting, clock)

    def state(self) -> State:
        return state_of(self.game, self.seats, self.tick, self.status())

    def checkpoint(self) -> SnakeCheckpoint:
        seats = tuple(
            SavedSeat(id, s.name, s.lock, s.crowns, s.country, s.snake or self.game.save_snake(id))
            for id, s in self.seats.by_id.items()
        )
        return SnakeCheckpoint(
            tick=self.tick,
            game=self.game.save(),
            seats=seats,
            guests=self.seats.guests,
            round=self.round,
            paused=self.paused,
            configured=(self.rules.tick_ms, self.config.bots),
            tick_ms=self.period_ms,
            bots=self.bot_seats.kinds,
        )

    def restore(self, checkpoint: Checkpoint, now: float) -> None:
        if not isinstance(checkpoint, SnakeCheckpoint):
            return
        self.tick = checkpoint.tick + TICK_MARGIN
        self.game.restore(checkpoint.game)
        self.seats.restore((Seat(*astuple(seat)) for seat in checkpoint.seats), now)
        self.seats.guests = checkpoint.guests
        self.round, self.paused = checkpoint.round, checkpoint.paused
        # What the host changed while it ran lasts until the config itself is changed.
        if checkpoint.configured == (self.rules.tick_ms, self.config.bots):
            self.period_ms, self.bot_seats.kinds = checkpoint.tick_ms, checkpoint.bots

    # Players

    def _join(self, connection: ConnectionId, join: Join, now: float) -> None:
        seat = self.seats.find(connection, join, now)
        # Clients that assume a heading get a new snake, unless they are only carrying on.
        saved = seat.snake if join.heading is None or join.repeated else None
        if seat.connection is None and not self.game.add(seat.id, join.heading, saved):
            raise RefusedError(
                "at_capacity", "The board has no room for another snake. Join again in a moment."
            )
        self.outbox += self.seats.take(seat, connection, join, now)
        if self.round and self.round.phase != "over":
            self.round.tally(seat)

    def _play(self, seat: Seat, action: Move, now: float) -> None:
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
        if self.round:
            self.round.note_leaving(seat)

    def _greet_follower(self) -> None:
        self._shown = None

    def _respawn_if_due(self, id: int) -> None:
        if self._played_ms - self._died_at[id] >= RESPAWN_DELAY_MS:
            self._respawn(id)

    def _respawn(self, id: int) -> bool:
        if self.game.spawn(id):
            del self._died_at[id]
        return id in self.game.snakes

    # A tick

    def _play_tick(self) -> None:
        winners = self._step() if not self.round or self.round.phase == "playing" else []
        self._run_round_clock()
        self._publish()
        if winners and self.game.restart_ms is not None:
            self._tell_of_restart(winners)

    def _step(self) -> list[int]:
        self._played_ms += self.period_ms
        was_restarting = self.game.restart_ms is not None
        outcome = self.game.step(self.period_ms)
        if was_restarting and self.game.restart_ms is None:
            self._forget_old_snakes()
        self._score(outcome)
        for id in [id for id in self._died_at if self.seats.by_id[id].join.respawn == "automatic"]:
            self._respawn_if_due(id)
        return outcome.winners

    def _score(self, outcome: Outcome) -> None:
        seats = self.seats.by_id
        for id, cause in outcome.deaths.items():
            self._died_at[id] = self._played_ms
            self._events.append(Death(seats[id].name, cause))
            self._tell(seats[id], Died(cause))
        for id in outcome.winners:
            self._crown(seats[id])
            self._events.append(Crown(seats[id].name, seats[id].crowns))
        if outcome.winners and self.game.restart_ms is not None:
            names = tuple(seats[id].name for id in outcome.winners)
            self._events.append(Restart(names, self.game.restart_ms))
        if self.round:
            self.round.count(outcome, seats)

    def _forget_old_snakes(self) -> None:
        """Everyone has just been reborn, so nobody may come back with the length they had."""
        self._died_at.clear()
        for seat in self.seats.by_id.values():
            seat.snake = None

    def _tell_of_restart(self, winners: list[int]) -> None:
        for seat in self.seats.by_connection.values():
            self._tell(seat, Finished(won=seat.id in winners))

    def _publish(self) -> None:
        self.tick += 1
        self._shown = self.state()
        self._last_food = next(iter(self.game.food.cells), self._last_food)
        ranked = self.tick % self.rules.leaderboard_interval_ticks == 0
        leaderboard = leaderboard_of(self.game, self.seats) if ranked else None
        self.outbox.append(Frame(self._shown, tuple(self._events), leaderboard, self._last_food))
        self._events.clear()

    # Rounds

    def _start_round(self, order: StartRound) -> None:
        if self.round and self.round.phase != "over":
            raise MistakeError("A round is under way here. Stop it first.")
        self.round = Round(order.id, order.seconds, round(order.countdown_s * 1000))
        self.paused = False
        left_out = self.game.restart()
        self._forget_old_snakes()
        for seat in self.seats.by_id.values():
            seat.crowns = 0
        for seat in self.seats.by_connection.values():
            self.round.tally(seat)
        self._score(Outcome(left_out, [], []))
        self._publish()
        self._tell_of_restart([])

    def _run_round_clock(self) -> None:
        if self.round:
            self.round.left_ms -= self.period_ms
            if self.round.left_ms > 0:
                return
            if self.round.phase == "countdown":
                self.round.begin()
            else:
                self._close_round(self.round)

    def _stop_round(self) -> None:
        if not self.round:
            raise MistakeError("There is no round here.")
        self._close_round(self.round)
        self._publish()

    def _close_round(self, round: Round) -> None:
        if round.phase != "playing":
            self.round = None
            return
        round.end()
        result = Result(round.id, rank(round.tallies.values()))
        self.scores.results.append(result)
        self._events.append(result)
