"""A room that plays snake.

The room has one board, which people join and leave as they like. `Lives` says who has a snake on
it, and when the dead get another. On each tick the room moves the snakes, scores what happened,
and publishes one frame for everyone. Between ticks it asks its house bots for their moves.

The host may start a timed `Round` on the same board, which is ranked and recorded. With nobody
following it and no round to finish, the room stops ticking.
"""

import secrets
from collections.abc import Mapping
from contextlib import suppress

from ...games.snake.board import Cell
from ...games.snake.causes import Cause
from ...games.snake.engine import Outcome, SnakeGame
from ...games.snake.rules import SnakeRules
from ...mistakes import MistakeError
from ...replays.snapshot import snapshot
from ...replays.state import STRUCTS, Crown, Death, Event, Restart, State, Status
from ...results import Result
from ..commands import ConnectionId, Join, Move
from ..config import RoomConfig
from ..notices import RefusedError
from ..orders import Order
from ..room import Room, wrong_game
from ..roster import Roster
from ..seat import Seat
from .battles import BattleLives
from .checkpoint import TICK_MARGIN, SnakeCheckpoint
from .frames import Leaderboard, SnakeFrame
from .house_bots import BotSteering, WantedBots
from .leaderboard import RankingWatch, leaderboard_of
from .lives import Lives
from .messages import BattleNews, Died, Draw, DroppedOut, Finished, Respawn, Turn
from .orders import AddBot, Pause, RemoveBot, Resume, SetSpeed, StartRound, Step, StopRound
from .rounds import Round, RoundReplays, respawn_wait_ticks
from .ticker import Ticker

_SEED_BITS = 63


class SnakeRoom(Room[SnakeRules, SnakeCheckpoint]):
    def __init__(self, config: RoomConfig, roster: Roster) -> None:
        super().__init__(config, roster)
        seed = secrets.randbits(_SEED_BITS) if config.seed is None else config.seed
        self.game = SnakeGame(self.rules, seed)
        self.tick = 0  # of the latest frame
        self.period_ms = self.rules.tick_ms
        self.paused = False
        self.round: Round | None = None
        self._lives = BattleLives(self.game) if self.rules.last_snake_wins else Lives(self.game)
        self._ticker = Ticker()
        self._wanted_bots = WantedBots(config.bots)
        self._steering = BotSteering(self.rules, seed)
        self._replays = RoundReplays(config.name, self.rules, self.seats)
        self._events: list[Event] = []  # for the next frame
        self._ending: Restart | Draw | None = None  # of the game whose result is on show
        self._last_food: Cell = (0, 0)
        self._shown: State | None = None  # a paused room publishes only a state that differs
        self._leaderboard_stale = False
        self._ranking_watch = RankingWatch()

    @property
    def due(self) -> float:
        return min(self._ticker.due, self._steering.due)

    def begin(self, now: float) -> None:
        self._seat_bots(now)
        self._pace(now)

    def status(self) -> Status:
        clock = self.round.clock(self.seats) if self.round else None
        counting_down = clock is not None and clock.phase == "countdown"
        restarting = counting_down or self.game.restart_ms is not None
        return Status(self.period_ms, paused=self.paused, restarting=restarting, round=clock)

    def view(self, name: str, query: Mapping[str, str]) -> Leaderboard | None:
        return leaderboard_of(self.game, self.seats, self.round) if name == "leaderboard" else None

    def state(self) -> State:
        return snapshot(
            STRUCTS,
            self.game,
            owners=self.seats.by_id,
            bots=self.seats.bots,
            tick=self.tick,
            status=self.status(),
        )

    def restore(self, saved: SnakeCheckpoint, now: float) -> None:
        self.tick = saved.tick + TICK_MARGIN
        self.game.restore(saved.game)
        self._lives.restore(saved.snakes, saved.causes)
        self.round = saved.round
        self.paused = saved.paused
        if self._round_is_under_way:
            self._lives.wait_ticks = respawn_wait_ticks(self.rules)
        # What the host changed while it ran lasts until the config itself is changed.
        if saved.configured == (self.rules.tick_ms, self.config.bots):
            self.period_ms = saved.tick_ms
            self._wanted_bots.kinds = saved.bots

    def _save(self) -> SnakeCheckpoint:
        return SnakeCheckpoint(
            tick=self.tick,
            game=self.game.save(),
            snakes=self._lives.save(self.seats.by_id),
            round=self.round,
            paused=self.paused,
            configured=(self.rules.tick_ms, self.config.bots),
            tick_ms=self.period_ms,
            bots=self._wanted_bots.kinds,
            causes=self._lives.causes,
        )

    # Seats

    def _join(self, connection: ConnectionId, join: Join, now: float) -> None:
        seat = self.seats.find(connection, join, now)
        lost_to = self._lives.enter(seat, join, resumes=self.seats.is_held(seat))
        self._seat(seat, connection, join, now)
        if join.keep and seat.crowns and seat.id not in self.game.snakes:
            self._leaderboard_stale = True  # no state shows her crowns
        if self.round:
            self.round.note_coming(seat)
        if self.round and lost_to:
            self.round.score_of(seat).deaths += 1
            self._events.append(self._death_of(seat, lost_to))
        elif join.keep and not join.repeated:
            self._remind_of_loss(seat)

    def _remind_of_loss(self, seat: Seat) -> None:
        cause = self._lives.causes.get(seat.id)
        if cause:
            self._tell(seat, self._death_of(seat, cause))
        elif seat.id in self._lives.dropouts:
            self._lives.dropouts.remove(seat.id)
            news = DroppedOut(seat.name)
            if not self._lives.is_untold(news):  # otherwise she hears it when everyone does
                self._tell(seat, news)

    def _death_of(self, seat: Seat, cause: Cause) -> Death:
        wait_ms = self._lives.ticks_to_wait(seat.id) * self.period_ms
        return Death(seat.name, cause, wait_ms)

    def _play(self, seat: Seat, move: Move, now: float) -> None:
        if isinstance(move, Turn):
            self._lives.turn(seat.id, move, self.period_ms)
        elif isinstance(move, Respawn):
            self._lives.respawn(seat.id)
        else:
            raise wrong_game(move, self.config.game)

    def _withdraw(self, seat: Seat, now: float) -> None:
        self._lives.withdraw(seat)
        crowded_out = self.round.note_leaving(seat, now) if self.round else None
        if crowded_out:
            self._lives.forget_absence(crowded_out)
            self._review([crowded_out])

    def _drop(self, seat: Seat, now: float, blameless: bool) -> None:
        self._hold(seat, now)
        if blameless:
            self._lives.forget_absence(seat.member)

    def knows(self, member: str) -> bool:
        is_in_round = self.round is not None and member in self.round.tallies
        return is_in_round or super().knows(member)

    def _forget(self, member: str) -> None:
        self._lives.forget_absence(member)
        if self.round:
            self.round.note_departure(member, self.roster)

    def _names_changed(self, now: float) -> None:
        self._leaderboard_stale = True
        self._shown = None
        self._ending = None  # it may have a name that is no longer to be shown

    def _seat_bots(self, now: float) -> None:
        for connection, join in self._wanted_bots.joins():
            if connection not in self.seats.by_connection:
                with suppress(RefusedError):  # the room is full, or a person has its name
                    self._join(connection, join, now)

    # Time

    def _followers_changed(self, now: float) -> None:
        self._shown = None
        self._pace(now)

    def _pace(self, now: float) -> None:
        """Tick while anyone follows the room or a round must go on, and otherwise sleep."""
        if self.followers or (self.round and not self.paused):
            self._ticker.run(self.period_ms, now)
        else:
            self._ticker.stop()

    def _advance(self, now: float) -> None:
        if now < self._ticker.due:
            self._steer_bots(now)
            return
        self._ticker.count(now)
        self._seat_bots(now)
        if self._lives.hold_ms > 0:
            self._lives.hold_ms -= self.period_ms
            if not self.paused and self._run_round_clock():
                self._publish(now)
        elif not self.paused:
            self._play_tick(now)
        elif self.state() != self._shown:
            self._publish(now)
        self._pace(now)

    def _steer_bots(self, now: float) -> None:
        for seat, turn in self._steering.next_turns(now):
            self._lives.turn(seat.id, turn, self.period_ms)

    def _play_tick(self, now: float) -> None:
        winners = []
        if not self.round or self.round.phase == "playing":
            outcome = self._lives.step(self.period_ms)
            self._score(outcome)
            winners = outcome.winners
        self._run_round_clock()
        self._publish(now)
        if winners and self.game.restart_ms is not None:
            self._tell_of_restart(winners)

    def _run_round_clock(self) -> bool:
        """Let a tick of any round pass, and return whether that has ended its phase."""
        if not (self.round and self.round.run_clock(self.period_ms)):
            return False
        self._end_phase(self.round)
        return True

    def _score(self, outcome: Outcome) -> None:
        """Turn what a tick did into events, crowns and the round's scores."""
        seats = self.seats.by_id
        for id, cause in outcome.deaths.items():
            seat = seats[id]
            self._events.append(self._death_of(seat, cause))
            self._tell(seat, Died(cause))
        for id in outcome.winners:
            seat = seats[id]
            self._crown(seat)
            self._events.append(Crown(seat.name, seat.crowns))
        if outcome.winners and self.game.restart_ms is not None:
            names = tuple(seats[id].name for id in outcome.winners)
            self._events.append(Restart(names, self.game.restart_ms))
        if self.round:
            self.round.count(outcome, seats)

    def _tell_of_restart(self, winners: list[int]) -> None:
        for seat in self.seats.by_connection.values():
            self._tell(seat, Finished(won=seat.id in winners))

    def _publish(self, now: float) -> None:
        """Show the board as it stands to the followers, the round's replay and the house bots."""
        self.tick += 1
        state = self.state()
        self._shown = state
        self._last_food = next(iter(self.game.food.cells), self._last_food)
        frame = SnakeFrame(
            state=state,
            events=(*self._news_to_show(), *self._events),
            leaderboard=self._leaderboard_if_due(),
            last_food=self._last_food,
            recap=self._recap(),
        )
        for event in frame.events:
            if isinstance(event, Restart | Draw):
                self._ending = event
        self._events.clear()
        for id, notice in self._lives.take_notices(self.config.name, state):
            self._tell(self.seats.by_id[id], notice)
        self._broadcast(frame)
        self._effects.replays += self._replays.record(frame, self.round)
        self._steering.show(state, self.seats.bots.values(), now)

    def _recap(self) -> tuple[Restart | Draw | Leaderboard, ...]:
        if self.game.restart_ms is None:
            self._ending = None
        recap: list[Restart | Draw | Leaderboard] = [self._ending] if self._ending else []
        if self.paused and self.round:  # no later frame will bring the lower ranks
            recap.append(leaderboard_of(self.game, self.seats, self.round))
        return tuple(recap)

    def _news_to_show(self) -> list[BattleNews]:
        """Take the news of a battle, without any that would show a removed name."""
        return [
            news
            for news in self._lives.take_news()
            if isinstance(news, Draw) or not self.seats.is_removed(news.name)
        ]

    def _leaderboard_if_due(self) -> Leaderboard | None:
        if self._ranking_watch.has_news(self.round, self.tick, self.paused):
            self._leaderboard_stale = True
        on_interval = self.tick % self.rules.leaderboard_interval_ticks == 0
        if not on_interval and not self._leaderboard_stale:
            return None
        self._leaderboard_stale = False
        return leaderboard_of(self.game, self.seats, self.round)

    # The host

    def _obey(self, order: Order, now: float) -> None:
        match order:
            case StartRound():
                self._start_round(order, now)
            case StopRound():
                self._stop_round(now)
            case Pause():
                self.paused = True
            case Resume():
                self.paused = False
            case Step():
                self.paused = True
                self._play_tick(now)
            case SetSpeed(tick_ms):
                self.period_ms = tick_ms
            case AddBot(kind):
                self._wanted_bots.add(kind)
                self._seat_bots(now)
            case RemoveBot(name):
                self._remove_bot(name, now)
        self._pace(now)

    def _remove_bot(self, name: str, now: float) -> None:
        connection = self._wanted_bots.remove(name)
        seat = self.seats.by_connection.get(connection)
        if seat:
            self._release(seat, now)

    def _finish(self, now: float) -> None:
        if self.round:
            self._stop_round(now)

    # Rounds

    @property
    def _round_is_under_way(self) -> bool:
        return self.round is not None and self.round.phase != "over"

    def _start_round(self, order: StartRound, now: float) -> None:
        if self._round_is_under_way:
            raise MistakeError("A round is under way here. Stop it first.")
        started = Round(order.id, order.seconds, left_ms=round(order.countdown_s * 1000))
        self._replace_round(started)
        self.paused = False
        self._lives.wait_ticks = respawn_wait_ticks(self.rules)
        self.seats.zero_crowns()
        for seat in self.seats.by_connection.values():
            started.note_coming(seat)
        self._score(self._lives.restart())
        self._lives.hold_ms = 0  # a round has a countdown of its own
        self._publish(now)
        self._tell_of_restart(winners=[])

    def _stop_round(self, now: float) -> None:
        if not self.round:
            raise MistakeError("There is no round here.")
        self._end_phase(self.round)
        self._publish(now)

    def _end_phase(self, round: Round) -> None:
        """Go from play to the podium. Ending a countdown or a podium leaves no round."""
        self._lives.wait_ticks = 0
        if round.phase == "playing":
            round.end()
            placings = round.placings(self.roster)
            self._record(Result(round.id, tuple(placings.values())), members=list(placings))
            self._events.append(Result(round.id, round.standings(self.seats)))
        else:
            self._replace_round(None)

    def _replace_round(self, round: Round | None) -> None:
        """Let go of those who were remembered only for their places in the last round."""
        last = self.round
        self.round = round
        if last:
            self._review(last.tallies)
