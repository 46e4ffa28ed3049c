"""A contest room: it puts the entrants, their games, the ladder and the final together."""

import math
import random
import secrets
from collections.abc import Collection, Iterable, Mapping, Sequence

from msgspec.structs import replace

from ...mistakes import MistakeError
from ...names import name_key
from ...numbering import number_repeats
from ...quoting import quote
from ...replays.state import Event, State
from ..commands import ConnectionId, Join, Move
from ..config import RoomConfig
from ..effects import PASSING_REPLAYS, ReplayLines
from ..notices import RefusedError, refusal
from ..orders import Order
from ..room import Room, wrong_game
from ..seats import Seat
from ..snake.checkpoint import TICK_MARGIN
from ..snake.messages import Respawn, Turn
from ..snake.orders import Pause, Resume, SetSpeed
from .bracket import Bracket
from .checkpoint import ContestCheckpoint
from .final import Final, draw_bracket
from .games import Games
from .ladder import MAX_NAMES, Ladder, RatingJob
from .live_game import Entrant, LiveGame
from .matchmaking import Matchmaker
from .messages import ContestStatus, RemoveEntrant, ResetLadder, SetEntries, StartFinal, StopFinal
from .rules import ContestRules
from .screen import Screen
from .views import view_of

_SAVED_WITHIN_S = 5  # and in any case before the ladder shows it


class ContestRoom(Room[ContestRules, ContestCheckpoint]):
    saved_as = "contest"

    def __init__(self, config: RoomConfig) -> None:
        super().__init__(config)
        self.seats.keeps_every_secret = True
        self._entrants: dict[str, Entrant] = {}  # those who are connected, by key
        bot_names = number_repeats(config.bots, from_one=True)
        self._bots = dict(zip(bot_names, config.bots, strict=True))  # each one's kind, by name
        self._games = Games(self.rules, random.Random(config.seed), self._tell)
        self._matchmaker = Matchmaker(self.rules.snakes_per_game)
        self._screen = Screen(self.rules)
        self._ladder = Ladder()
        self._final: Final | None = None
        self._entries_open = True
        self._due = math.inf

    def begin(self, now: float) -> None:
        careers = self._ladder.careers
        self._forget([key for key in careers if careers[key].shown.bot != (key in self._bots)])
        for name in self._bots:
            self._ladder.enter(name, bot=True)
        self._rating = RatingJob(self._ladder)
        if self._ladder.games:
            self._rating.note_change(now)
            self._due = now

    def restore(self, saved: ContestCheckpoint, now: float) -> None:
        self._games.tick = self._screen.tick = saved.tick + TICK_MARGIN
        self._ladder, self._final = saved.ladder, Final(saved.bracket) if saved.bracket else None
        self._entries_open, self._screen.paused, self._due = saved.entries_open, saved.paused, now
        if saved.configured_tick_ms == self.rules.tick_ms:
            self._screen.tick_ms = saved.tick_ms

    def _save(self) -> ContestCheckpoint:
        screen, bracket = self._screen, self._final.bracket if self._final else None
        tick = max(self._games.tick, screen.tick)
        return ContestCheckpoint(
            tick,
            self._ladder,
            bracket,
            self._entries_open,
            screen.paused,
            self.rules.tick_ms,
            screen.tick_ms,
        )

    # What is shown

    def state(self) -> State:
        return self._screen.state()

    def status(self) -> ContestStatus:
        status = ContestStatus(
            self._screen.tick_ms, self._screen.paused, entries_open=self._entries_open
        )
        if self._final:
            return replace(status, stage="champion" if self._final.bracket.champion else "final")
        return status

    def view(self, name: str, query: Mapping[str, str]) -> object:
        rows = self._ladder.rows(self._entrants, self.seats.removed)
        bracket = self._final.bracket if self._final else None
        return view_of(name, query, self._ladder, rows, bracket, self.seats.removed)

    def _show(self, events: tuple[Event, ...] = ()) -> None:
        if self.watchers:
            self._effects.outputs.append(self._screen.next_frame(events))
            self._games.tick = max(self._games.tick, self._screen.tick)

    def _followers_changed(self, now: float) -> None:
        self._due = now

    def _watchers_changed(self, now: float) -> None:
        self._due = now
        if not self.watchers and not self._final:
            self._unfeature()
        self._show()

    def _unfeature(self) -> None:
        if live := self._screen.featured:
            self._screen.clear()
            self._pace(live)

    # Entrants

    def _join(self, connection: ConnectionId, join: Join, now: float) -> None:
        seat = self.seats.find(connection, join, now)
        if (key := name_key(seat.name)) in self._bots:
            raise RefusedError(
                "name_taken", f"{quote(seat.name)} is a house bot. Pick another name."
            )
        if not self._entries_open and key not in self._ladder.careers:
            raise RefusedError("at_capacity", "The host has closed this contest to new names.")
        self._seat(seat, connection, join, now)
        entrant = self._entrants[key] = Entrant(seat)
        self._ladder.enter(seat.name)
        if len(careers := self._ladder.careers) > MAX_NAMES + len(self._bots):
            absent = (key for key in careers if key not in self._entrants and key not in self._bots)
            self._forget(sorted(absent, key=lambda key: careers[key].games)[:1])
        if (live := self._games.of.get(key)) and live.seat_ids[key] == seat.id:
            live.welcome(entrant)
        elif live:
            live.lose(key)
        self._set_free([key], now)

    def _withdraw(self, seat: Seat, now: float) -> None:
        key, self._due = name_key(seat.name), now
        self._entrants.pop(key, None)
        self._matchmaker.waiting.pop(key, None)
        if live := self._games.of.get(key):
            live.lose(key)
        elif self._entries_open and not (
            self._final or self._ladder.has_played(key) or self._games.includes(key)
        ):
            self._forget([key])

    def _leave(self, connection: ConnectionId, now: float) -> None:
        """A name with a secret stays its owner's, since its rating stays too."""
        seat = self.seats.of(connection)
        super()._leave(connection, now)
        if seat.lock:
            self.seats.kept.add(seat.save())

    def _play(self, seat: Seat, move: Move, now: float) -> None:
        if isinstance(move, Turn):
            entrant = self._entrants[name_key(seat.name)]
            if live := self._games.of.get(entrant.key):
                live.hear(entrant, move)
                if live.due < self._due and not self._screen.paused:
                    self._due = live.due
            else:
                entrant.note_turn(move, None)
        elif not isinstance(move, Respawn):
            raise wrong_game(move, self.config.game)

    def _set_free(self, keys: Iterable[str], now: float) -> None:
        self._due = now
        for key in keys:
            if key in self._entrants and key not in self._games.of and not self._final:
                self._matchmaker.waiting.setdefault(key, now)

    def _forget(self, keys: Collection[str]) -> None:
        self._effects.stale_replays += self._ladder.remove(keys)
        self._save_within(_SAVED_WITHIN_S)

    # Time

    @property
    def due(self) -> float:
        return self._due

    def _advance(self, now: float) -> None:
        if self._rating.due <= now and self._rating.work(now):
            self._save_within(0)
        if self._screen.paused:
            self._due = self._rating.due
            return
        for live, freed in self._games.step_due(now):
            self._conclude_step(live, freed, now)
        starts_at = self._run_final(self._final, now) if self._final else self._run_ladder(now)
        if self._screen.clear_at <= now:
            self._screen.clear()
            self._show()
        self._due = min(starts_at, self._games.due, self._rating.due, self._screen.clear_at)
        if self._screen.free_at > now:
            self._due = min(self._due, self._screen.free_at)

    def _conclude_step(self, live: LiveGame, freed: list[str], now: float) -> None:
        if freed:
            self._set_free(freed, now)
        if live is self._screen.featured:
            self._show(tuple(live.view.events))
            self._pace(live)
            # On the ladder, what house bots do among themselves is not worth the screen.
            if live.match.over or not (self._final or live in self._games.of.values()):
                self._screen.end_game(now if self.watchers else -math.inf, bool(self._final))
                self._pace(live)
        if not live.match.over:
            return
        replay = live.view.replay(live.id, self.config.name, live.view.take_lines())
        self._effects.replays.append(ReplayLines(live.id, replay, opens=True))
        if self._final:
            self._final.count(live)
            self._note_decision(self._final.bracket)
        else:
            self._effects.stale_replays += self._ladder.count(live)
            self._rating.note_change(now)
            self._save_within(_SAVED_WITHIN_S)

    def _pace(self, live: LiveGame) -> None:
        watched = live is self._screen.featured and self.watchers
        live.pace_s = max(self.rules.min_move_ms, self._screen.tick_ms if watched else 0) / 1000
        live.reckon()

    def _feature(self, live: LiveGame) -> None:
        self._screen.feature(live)
        self._pace(live)
        self._show()

    def _start(self, kind: str, keys: Sequence[str], now: float) -> LiveGame:
        entrants = [self._entrants[key] for key in keys if key not in self._bots]
        bots = {key: self._bots[key] for key in keys if key in self._bots}
        return self._games.start(
            f"{kind}{self.config.name}-{secrets.token_hex(5)}", entrants, bots, now
        )

    def _run_ladder(self, now: float) -> float:
        """Returns when it next has a game to start."""
        bots = [name for name in self._bots if name not in self.seats.removed]
        while (due := self._matchmaker.due(len(self._entrants), len(bots))) <= now:
            self._start(PASSING_REPLAYS, self._matchmaker.take_heat(bots), now)
        wanted = self.watchers and not self._screen.featured and self._screen.free_at <= now
        if wanted and (live := self._ladder.to_feature(self._games.running)):
            self._feature(live)
        return due

    def _run_final(self, final: Final, now: float) -> float:
        """Returns when someone's time to come runs out."""
        if self.watchers and self._screen.free_at > now:
            return math.inf
        for duel in final.ready(self._entrants, now):
            live = self._start("final-", [name_key(name) for name in duel.players], now)
            final.playing[live] = duel
            if final.bracket.open_duels()[1]:
                self._feature(live)
        if final.forfeit(self._entrants, self.seats.removed, now):
            self._note_decision(final.bracket)
            return now
        return final.due

    def _note_decision(self, bracket: Bracket) -> None:
        self._save_within(0)
        if bracket.champion:
            self._record(bracket.result())

    # The host

    def _obey(self, order: Order, now: float) -> None:
        match order:
            case StartFinal() if self._final and not self._final.bracket.champion:
                raise MistakeError("A final is under way here. Stop it first.")
            case StartFinal():
                rows = self._ladder.rows(self._entrants, self.seats.removed)
                self._change_stage(Final(draw_bracket(order, rows)), now)
            case StopFinal() if not self._final:
                raise MistakeError("There is no final here.")
            case StopFinal():
                self._change_stage(None, now)
            case ResetLadder():
                self._call_off([] if self._final else self._games.running[:], now)
                self._forget(list(self._ladder.careers))
                self._ladder.games.clear()
                for entrant in self._entrants.values():
                    self._ladder.enter(entrant.seat.name)
                self.begin(now)
            case RemoveEntrant(name):
                self._remove_entrant(name, now)
            case SetEntries(open):
                self._entries_open = open
            case Pause() | Resume():
                self._screen.paused = isinstance(order, Pause)
                self._games.restart_clocks(now)
                if self._final:
                    self._final.restart_clocks(now)
            case SetSpeed(tick_ms):
                self._screen.tick_ms = tick_ms
                self._screen.free_at = min(self._screen.free_at, now + tick_ms / 1000)
                if self._screen.featured:
                    self._pace(self._screen.featured)
        self._due = now
        self._show()

    def _change_stage(self, final: Final | None, now: float) -> None:
        self._call_off(self._games.running[:], now)
        self._final, self._screen.paused = final, False
        self._matchmaker.waiting.clear()
        self._set_free(self._entrants, now)
        self._screen.end_game(now, shows_bracket=bool(final))
        self._screen.clear()

    def _remove_entrant(self, name: str, now: float) -> None:
        if (key := name_key(name)) not in self._ladder.careers or key in self._bots:
            raise MistakeError(f"There is no entrant {quote(name)}.")
        self._call_off([live for live in self._games.running if key in live.names], now)
        if seat := self.seats.named(key):
            self._tell(seat, refusal("kicked", "The host has removed you from the contest."))
            self._release(seat, now)
        self.seats.kept.remove(key)
        self._forget([key])
        self._rating = RatingJob(self._ladder)
        self._rating.note_change(now)

    def _names_removed(self, now: float) -> None:
        self._call_off(
            [g for g in self._games.running if not self.seats.removed.isdisjoint(g.names)], now
        )
        if not self._screen.featured:
            self._screen.clear()
        self._show()

    def _call_off(self, games: list[LiveGame], now: float) -> None:
        for live in games:
            self._games.call_off(live)
            if self._final:
                self._final.playing.pop(live)
            if live is self._screen.featured:
                self._screen.clear()
        self._set_free(self._entrants, now)
