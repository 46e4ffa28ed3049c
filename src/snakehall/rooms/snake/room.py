"""A room that plays snake: it puts the players, rounds, house bots and ticks together."""

import secrets
from contextlib import suppress

from ...games.snake.board import Cell
from ...games.snake.causes import Cause
from ...games.snake.engine import Outcome, SnakeGame
from ...games.snake.rules import SnakeRules
from ...mistakes import MistakeError
from ...names import name_key
from ...replays.snapshot import snapshot
from ...replays.state import STRUCTS, Crown, Death, Event, Restart, State, Status
from ...results import Result
from ..commands import ConnectionId, Join, Move
from ..config import RoomConfig
from ..notices import RefusedError
from ..orders import Order
from ..room import Room, wrong_game
from ..seats import Seat
from .battles import BattleLives
from .checkpoint import TICK_MARGIN, SnakeCheckpoint
from .frames import SnakeFrame
from .house_bots import BotSeats, BotSteering
from .lives import Lives
from .messages import Died, Finished, Respawn, Turn
from .orders import AddBot, Pause, RemoveBot, Resume, SetSpeed, StartRound, Step, StopRound
from .rounds import Round, RoundReplays, respawn_wait_ticks
from .ticker import Ticker
from .view import leaderboard_of


class SnakeRoom(Room[SnakeRules, SnakeCheckpoint]):
    def __init__(self, config: RoomConfig) -> None:
        super().__init__(config)
        seed = secrets.randbits(63) if config.seed is None else config.seed
        self.game = SnakeGame(self.rules, seed)
        self.tick = 0
        self.period_ms = self.rules.tick_ms
        self.paused = False
        self.round: Round | None = None
        self._lives = (BattleLives if self.rules.last_snake_wins else Lives)(self.game)
        self._ticker = Ticker()
        self._bot_seats = BotSeats(config.bots)
        self._steering = BotSteering(self.rules)
        self._replays = RoundReplays(config.name, self.rules)
        self._events: list[Event] = []
        self._last_food: Cell = (0, 0)
        self._shown: State | None = None
        self._ranking_due = False

    @property
    def due(self) -> float:
        return min(self._ticker.due, self._steering.due)

    def begin(self, now: float) -> None:
        self._seat_bots(now)
        self._pace(now)

    def status(self) -> Status:
        clock = self.round.clock(self.seats.removed) if self.round else None
        restarting = self.game.restart_ms is not None or bool(clock and clock.phase == "countdown")
        return Status(self.period_ms, self.paused, restarting, clock)

    def state(self) -> State:
        return snapshot(
            STRUCTS, self.game, self.seats.by_id, self.seats.bots, self.tick, self.status()
        )

    def restore(self, saved: SnakeCheckpoint, now: float) -> None:
        self.tick = saved.tick + TICK_MARGIN
        self.game.restore(saved.game)
        self._lives.restore(saved.snakes, saved.causes)
        self.round, self.paused = saved.round, saved.paused
        if self.round and self.round.phase != "over":
            self._lives.wait_ticks = respawn_wait_ticks(self.rules)
        # What the host changed while it ran lasts until the config itself is changed.
        if saved.configured == (self.rules.tick_ms, self.config.bots):
            self.period_ms, self._bot_seats.kinds = saved.tick_ms, saved.bots

    def _save(self) -> SnakeCheckpoint:
        return SnakeCheckpoint(
            tick=self.tick,
            game=self.game.save(),
            snakes=self._lives.save(self.seats.by_id),
            round=self.round,
            paused=self.paused,
            configured=(self.rules.tick_ms, self.config.bots),
            tick_ms=self.period_ms,
            bots=self._bot_seats.kinds,
            causes=self._lives.causes,
        )

    # Players

    def _join(self, connection: ConnectionId, join: Join, now: float) -> None:
        seat = self.seats.find(connection, join, now)
        lost = self._lives.enter(seat, join, resumes=self.seats.is_held(seat))
        self._seat(seat, connection, join, now)
        if self.round:
            self.round.note_coming(seat)
        if self.round and lost:
            self.round.score_of(seat).deaths += 1
            self._events.append(self._death_of(seat, lost))
        elif join.keep and not join.repeated and (cause := self._lives.causes.get(seat.id)):
            self._tell(seat, self._death_of(seat, cause))

    def _death_of(self, seat: Seat, cause: Cause) -> Death:
        return Death(seat.name, cause, self._lives.ticks_to_wait(seat.id) * self.period_ms)

    def _play(self, seat: Seat, move: Move, now: float) -> None:
        if isinstance(move, Turn):
            self._lives.turn(seat.id, move, self.period_ms)
        elif isinstance(move, Respawn):
            self._lives.respawn(seat.id)
        else:
            raise wrong_game(move, self.config.game)

    def _withdraw(self, seat: Seat, now: float) -> None:
        self._lives.withdraw(seat)
        if self.round and (forgotten := self.round.note_leaving(seat, now)):
            self._lives.forget(forgotten)

    def _drop(self, seat: Seat, now: float, blameless: bool) -> None:
        self._hold(seat, now)
        if blameless:
            self._lives.forget(name_key(seat.name))

    def _names_removed(self, now: float) -> None:
        self._ranking_due, self._shown = True, None

    def _seat_bots(self, now: float) -> None:
        for connection, join in self._bot_seats.joins():
            if connection not in self.seats.by_connection:
                with suppress(RefusedError):  # the room is full, or a person has its name
                    self._join(connection, join, now)

    # Time

    def _followers_changed(self, now: float) -> None:
        self._shown = None
        self._pace(now)

    def _pace(self, now: float) -> None:
        """With nobody in it, it sleeps unless a round must go on."""
        if self.followers or (self.round and not self.paused):
            self._ticker.run(self.period_ms, now)
        else:
            self._ticker.stop()

    def _advance(self, now: float) -> None:
        if now < self._ticker.due:
            for seat, turn in self._steering.next_turns(now):
                self._lives.turn(seat.id, turn, self.period_ms)
            return
        self._ticker.count(now)
        self._seat_bots(now)
        if self._lives.hold_ms > 0 and not self.round:
            self._lives.hold_ms -= self.period_ms
        elif not self.paused:
            self._play_tick(now)
        elif self.state() != self._shown:
            self._publish(now)
        self._pace(now)

    def _play_tick(self, now: float) -> None:
        winners = []
        if not self.round or self.round.phase == "playing":
            outcome = self._lives.step(self.period_ms)
            self._score(outcome)
            winners = outcome.winners
        if self.round and self.round.run_clock(self.period_ms):
            self._close_round(self.round)
        self._publish(now)
        if winners and self.game.restart_ms is not None:
            self._tell_of_restart(winners)

    def _score(self, outcome: Outcome) -> None:
        seats = self.seats.by_id
        for id, cause in outcome.deaths.items():
            self._events.append(self._death_of(seats[id], cause))
            self._tell(seats[id], Died(cause))
        for id in outcome.winners:
            self._crown(seats[id])
            self._events.append(Crown(seats[id].name, seats[id].crowns))
        if outcome.winners and self.game.restart_ms is not None:
            names = tuple(seats[id].name for id in outcome.winners)
            self._events.append(Restart(names, self.game.restart_ms))
        if self.round:
            self.round.count(outcome, seats)

    def _tell_of_restart(self, winners: list[int]) -> None:
        for seat in self.seats.by_connection.values():
            self._tell(seat, Finished(won=seat.id in winners))

    def _publish(self, now: float) -> None:
        self.tick += 1
        self._shown = self.state()
        self._last_food = next(iter(self.game.food.cells), self._last_food)
        leaderboard = None
        if self._ranking_due or self.tick % self.rules.leaderboard_interval_ticks == 0:
            leaderboard = leaderboard_of(self.game, self.seats, self.round)
            self._ranking_due = False
        frame = SnakeFrame(self._shown, tuple(self._events), leaderboard, self._last_food)
        self._events.clear()
        for id, notice in self._lives.notices(self.config.name, self._shown):
            self._tell(self.seats.by_id[id], notice)
        self._broadcast(frame)
        self._effects.replays += self._replays.record(frame)
        self._steering.show(self._shown, self.seats.bots.values(), now)

    # The host

    def _obey(self, order: Order, now: float) -> None:
        match order:
            case StartRound():
                self._start_round(order, now)
            case StopRound():
                self._stop_round(now)
            case Pause() | Resume():
                self.paused = isinstance(order, Pause)
            case Step():
                self.paused = True
                self._play_tick(now)
            case SetSpeed(tick_ms):
                self.period_ms = tick_ms
            case AddBot(name):
                self._bot_seats.add(name)
                self._seat_bots(now)
            case RemoveBot(name):
                if seat := self.seats.by_connection.get(self._bot_seats.remove(name)):
                    self._release(seat, now)
        self._pace(now)

    def _finish(self, now: float) -> None:
        if self.round:
            self._stop_round(now)

    def _start_round(self, order: StartRound, now: float) -> None:
        if self.round and self.round.phase != "over":
            raise MistakeError("A round is under way here. Stop it first.")
        self.round = Round(order.id, order.seconds, round(order.countdown_s * 1000))
        self.paused = False
        self._lives.wait_ticks = respawn_wait_ticks(self.rules)
        self.seats.zero_crowns()
        for seat in self.seats.by_connection.values():
            self.round.score_of(seat)
        self._score(self._lives.restart())
        self._publish(now)
        self._tell_of_restart([])

    def _stop_round(self, now: float) -> None:
        if not self.round:
            raise MistakeError("There is no round here.")
        self._close_round(self.round)
        self._publish(now)

    def _close_round(self, round: Round) -> None:
        self._lives.wait_ticks = 0
        if round.phase == "playing":
            self._record(round.end())
            self._events.append(Result(round.id, round.standings(self.seats.removed)))
        else:
            self.round = None
