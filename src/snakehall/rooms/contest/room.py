"""A room that holds a contest.

A contest has no board of its own. It runs many `Games` side by side, and each entrant is sent only
the one that it is in. Spectators are sent the one on the `Screen`.

Until the host starts a final, the `Matchmaker` puts free entrants into games, and the `Ladder`
counts their results. During a `Final`, its bracket says who plays and counts the results instead.
`Entries` says who may come in, and whose name is kept.

The room decides none of those things. It carries joins, turns, finished games and the host's orders
to the part that does, and is due whenever the first of its parts is. Entrants are known throughout
by the keys of their names.
"""

import math
import random
import secrets
from collections.abc import Collection, Iterable, Mapping, Sequence

from ...mistakes import MistakeError
from ...names import name_key
from ...numbering import number_repeats
from ...quoting import quote
from ...replays.state import Event, State
from ..commands import ConnectionId, Join, Move
from ..config import RoomConfig
from ..effects import ReplayLines
from ..notices import refusal
from ..orders import Order
from ..room import Room, wrong_game
from ..seat import Seat
from ..snake.checkpoint import TICK_MARGIN
from ..snake.messages import Respawn, Turn
from ..snake.orders import Pause, Resume, SetSpeed
from .bracket import Bracket
from .checkpoint import ContestCheckpoint
from .entries import Entries
from .final import Final, draw_bracket
from .games import Games
from .ladder import LADDER_REPLAYS, TRIAL_TICKS, Ladder, Row
from .live_game import Entrant, LiveGame
from .matchmaking import Matchmaker
from .messages import (
    ContestStatus,
    NewClass,
    RemoveEntrant,
    ResetLadder,
    SetEntries,
    StartFinal,
    StopFinal,
)
from .rules import ContestRules
from .screen import Screen, choose_featured
from .shown_replays import ShownReplays
from .views import Views

_SAVED_WITHIN_S = 5  # for a change to the ladder, and in any case before the ladder shows it
_FINAL_REPLAYS = "final-"  # how the ids of a final's games start
_ID_BYTES = 5


class ContestRoom(Room[ContestRules, ContestCheckpoint]):
    saved_as = "contest"

    def __init__(self, config: RoomConfig) -> None:
        super().__init__(config)
        self._entrants: dict[str, Entrant] = {}  # those who are connected, by key
        bot_names = number_repeats(config.bots, from_one=True)
        self._bots = dict(zip(bot_names, config.bots, strict=True))  # each one's kind, by name
        self._games = Games(self.rules, random.Random(config.seed), self._tell)
        self._screen = Screen(self.rules)
        self._ladder = Ladder()
        self._replays = ShownReplays()
        self._publish_at = math.inf  # when the ladder's rows are next brought up to date
        self._matchmaker = Matchmaker(self.rules.snakes_per_game, self._ladder.rating)
        self._final: Final | None = None
        self._entries = Entries(
            self.seats,
            self._ladder,
            self._games,
            self._bots,
            current_final=lambda: self._final,
            end_careers=self._forget,
        )
        self.seats.kept.keeping = self._entries
        self._due = math.inf

    def begin(self, now: float) -> None:
        self._enter_bots()
        self._ladder.publish()

    def _enter_bots(self) -> None:
        """Put the configured house bots on the ladder, which may have been saved with others."""
        outdated = []
        for key, career in self._ladder.careers.items():
            is_bot = key in self._bots
            if career.shown.bot != is_bot:
                outdated.append(key)
        self._forget(outdated)
        for name, kind in self._bots.items():
            self._ladder.enter_house_bot(name, kind)

    def restore(self, saved: ContestCheckpoint, now: float) -> None:
        tick = saved.tick + TICK_MARGIN
        self._games.tick = tick
        self._screen.tick = tick
        self._ladder.careers = saved.ladder.careers
        self._final = Final(saved.bracket) if saved.bracket else None
        self._entries.are_open = saved.entries_open
        self._screen.paused = saved.paused
        self._replays.note_shown(saved.shown_replays)
        self._replays.drop(saved.shown_replays)
        # The host's speed lasts until the config's own is changed.
        if saved.configured_tick_ms == self.rules.tick_ms:
            self._screen.tick_ms = saved.tick_ms
        self._due = now

    def _save(self) -> ContestCheckpoint:
        return ContestCheckpoint(
            tick=max(self._games.tick, self._screen.tick),
            ladder=self._ladder,
            bracket=self._bracket,
            entries_open=self._entries.are_open,
            paused=self._screen.paused,
            configured_tick_ms=self.rules.tick_ms,
            tick_ms=self._screen.tick_ms,
            shown_replays=list(self._replays.dropped),
        )

    # What is shown

    def state(self) -> State:
        return self._screen.state()

    def status(self) -> ContestStatus:
        return ContestStatus(
            tick_ms=self._screen.tick_ms,
            paused=self._screen.paused,
            stage=self._final.stage if self._final else "ladder",
            entries_open=self._entries.are_open,
        )

    def view(self, name: str, query: Mapping[str, str]) -> object:
        views = Views(
            ladder=self._ladder,
            rows=self._rows(),
            final=self._final,
            seats=self.seats,
            replays=self._replays,
            paused=self._screen.paused,
        )
        return views.named(name, query)

    @property
    def _bracket(self) -> Bracket | None:
        return self._final.bracket if self._final else None

    def _rows(self) -> list[Row]:
        return self._ladder.rows(present=self._entrants, seats=self.seats)

    def _show(self, events: tuple[Event, ...] = ()) -> None:
        if self.watchers:
            self._effects.outputs.append(self._screen.next_frame(events))
            self._games.tick = max(self._games.tick, self._screen.tick)

    def _followers_changed(self, now: float) -> None:
        self._due = now

    def _watchers_changed(self, now: float) -> None:
        self._due = now
        featured = self._screen.featured
        if featured and not self.watchers and not self._final:
            self._screen.clear()
            self._pace(featured)
        self._show()

    def _feature(self, live: LiveGame) -> None:
        self._screen.feature(live)
        self._pace(live)
        self._show()

    def _show_step(self, live: LiveGame, now: float) -> None:
        """Show the featured game's new position, and let the game go if it was its last."""
        self._show(tuple(live.view.events))
        if live.over:
            # With nobody watching, the ending is over as soon as it begins.
            ended_at = now if self.watchers else -math.inf
            self._screen.end_game(ended_at, shows_bracket=self._final is not None)
        self._pace(live)

    def _pace(self, live: LiveGame) -> None:
        self._screen.pace(live, watched=bool(self.watchers))

    # Entrants

    def _join(self, connection: ConnectionId, join: Join, now: float) -> None:
        seat = self.seats.find(connection, join, now)
        self._entries.check(seat.name)
        self._seat(seat, connection, join, now)
        entrant = Entrant(seat)
        self._entrants[entrant.key] = entrant
        self._ladder.enter(seat.name)
        self._hear_from(entrant, now)
        self._return_to_game(entrant)
        self._set_free([entrant.key], now)

    def _make_way(self, join: Join, now: float) -> bool:
        seat = self._entries.seat_to_give_up(join.name, self._entrants.values(), now)
        if seat is None:
            return False
        hint = "The contest is full, and your program was making no moves, so another has its seat."
        self._tell(seat, refusal("kicked", hint))
        self._hold(seat, now)
        return True

    def _return_to_game(self, entrant: Entrant) -> None:
        """Give an entrant its living snake back, if that is still shown under its seat's id."""
        live = self._games.by_entrant.get(entrant.key)
        if live is None:
            return
        if live.seat_ids[entrant.key] == entrant.seat.id:
            live.welcome(entrant)
        else:
            live.lose(entrant.key)

    def _withdraw(self, seat: Seat, now: float) -> None:
        key = name_key(seat.name)
        self._entrants.pop(key, None)
        self._matchmaker.remove(key)
        self._due = now
        live = self._games.by_entrant.get(key)
        if live:
            live.lose(key)

    def _leave(self, connection: ConnectionId, now: float) -> None:
        seat = self.seats.of(connection)
        super()._leave(connection, now)
        self.seats.kept.offer(seat.save())  # its rating stays, so it must too

    def _check_new_name(self, name: str) -> None:
        self._entries.check_new_name(name)

    def _renamed(self, seat: Seat, old_key: str, now: float) -> None:
        entrant = self._entrants.pop(old_key)
        entrant.key = name_key(seat.name)
        self._entrants[entrant.key] = entrant
        self._ladder.rename(old_key, seat.name)
        self._matchmaker.change_key(old_key, entrant.key)
        self._games.change_key(old_key, entrant.key)
        if self._final:
            self._final.rename(old_key, seat.name)

    def _play(self, seat: Seat, move: Move, now: float) -> None:
        if isinstance(move, Turn):
            entrant = self._entrants[name_key(seat.name)]
            live = self._games.by_entrant.get(entrant.key)
            if live is None:
                entrant.note_turn(move, tick=None)
                self._hear_from(entrant, now)
                return
            live.hear(entrant, move)
            if live.due < self._due and not self._screen.paused:
                self._due = live.due
        elif not isinstance(move, Respawn):
            raise wrong_game(move, self.config.game)

    def _hear_from(self, entrant: Entrant, now: float) -> None:
        """Note a sign of life between games, for which a final may be waiting."""
        if self._final and self._final.is_still_in(entrant.key):
            self._final.hear_from(entrant.key)
            self._due = now

    def _set_free(self, keys: Iterable[str], now: float) -> None:
        """Queue these entrants for a ladder game, if they are connected and have no snake."""
        self._due = now
        if self._final:
            return
        for key in keys:
            entrant = self._entrants.get(key)
            if entrant and key not in self._games.by_entrant:
                on_trial = entrant.sitting_out or self._ladder.is_newcomer(key)
                self._matchmaker.add(key, on_trial, now)

    def _forget(self, keys: Collection[str]) -> None:
        self._replays.drop(self._ladder.remove(keys))
        self._save_within(_SAVED_WITHIN_S)

    # Games

    @property
    def due(self) -> float:
        return self._due

    def _advance(self, now: float) -> None:
        if self._publish_at <= now:
            self._publish_at = math.inf
            self._ladder.publish()
            self._delete_stale_replays(now)
            self._save_within(0)
        if self._screen.paused:
            self._due = self._publish_at
            return

        for live, freed in self._games.step_due(now):
            if freed:
                self._set_free(freed, now)
            if live is self._screen.featured:
                self._show_step(live, now)
            if live.over:
                self._count_game(live, now)
        stage_due = self._run_final(self._final, now) if self._final else self._run_ladder(now)
        if self._screen.clear_at <= now:
            self._screen.clear()
            self._show()

        self._due = min(stage_due, self._games.due, self._publish_at, self._screen.clear_at)
        if self._screen.free_at > now:
            self._due = min(self._due, self._screen.free_at)

    def _delete_stale_replays(self, now: float) -> None:
        self._effects.stale_replays += self._replays.take_stale(now)
        self._save_within(_SAVED_WITHIN_S)

    def _run_ladder(self, now: float) -> float:
        """Start the ladder's games that are due, and return when the next one will be."""
        bots = [name for name in self._bots if name not in self.seats.removed]
        while True:
            next_heat_at = self._matchmaker.due(bots)
            if next_heat_at > now:
                break
            heat = self._matchmaker.take_heat(bots)
            started = self._start_game(LADDER_REPLAYS, heat, now)
            if bots and self._ladder.is_newcomer(heat[0]):
                started.last_tick = TRIAL_TICKS
        if self.watchers and not self._screen.featured and self._screen.free_at <= now:
            live = choose_featured(self._games.running, self._ladder.careers)
            if live:
                self._feature(live)
        return next_heat_at

    def _run_final(self, final: Final, now: float) -> float:
        """Start the final's games that can be played, and return when to look again."""
        if self.watchers and self._screen.free_at > now:
            return math.inf  # the spectators are still looking at the bracket
        ready, forfeited = final.call_duels(self._entrants, self.seats.removed, now)
        for duel in ready:
            keys = [name_key(name) for name in duel.finalists]
            live = self._start_game(_FINAL_REPLAYS, keys, now)
            final.playing[live] = duel
            if final.bracket.is_featured:
                self._feature(live)
        if forfeited:
            self._save_bracket(final.bracket)
            return now
        return final.due

    def _start_game(self, id_prefix: str, keys: Sequence[str], now: float) -> LiveGame:
        id = f"{id_prefix}{self.config.name}-{secrets.token_hex(_ID_BYTES)}"
        entrants = [self._entrants[key] for key in keys if key not in self._bots]
        bots = {key: self._bots[key] for key in keys if key in self._bots}
        return self._games.start(id, entrants, bots, now)

    def _count_game(self, live: LiveGame, now: float) -> None:
        """Store a finished game's replay, and give its result to the final or the ladder."""
        if self._final:
            self._count_in_final(self._final, live)
        elif self._ladder.counted_in(live):
            self._store_replay(live)
            self._replays.drop(self._ladder.count(live))
            self._publish_at = min(self._publish_at, now + self._ladder.rest_s)

    def _count_in_final(self, final: Final, live: LiveGame) -> None:
        if final.excuse(live):
            return
        self._store_replay(live, final.bracket.title_of_next_game(final.playing[live]))
        final.count(live)
        self._save_bracket(final.bracket)

    def _store_replay(self, live: LiveGame, title: str = "") -> None:
        replay = live.view.replay(live.id, self.config.name, live.view.take_lines(), title)
        self._effects.replays.append(ReplayLines(live.id, replay, opens=True))
        self._save_within(_SAVED_WITHIN_S)

    def _save_bracket(self, bracket: Bracket) -> None:
        self._save_within(0)
        if bracket.champion:
            self._record(bracket.result())

    def _call_off(self, games: Iterable[LiveGame], now: float) -> None:
        for live in list(games):
            self._games.call_off(live)
            if self._final:
                del self._final.playing[live]
            if live is self._screen.featured:
                self._screen.clear()
        self._set_free(self._entrants, now)

    # The host

    def _obey(self, order: Order, now: float) -> None:
        match order:
            case StartFinal():
                self._start_final(order, now)
            case StopFinal():
                self._stop_final(now)
            case ResetLadder():
                self._reset_ladder(now)
            case NewClass():
                self._start_new_class(now)
            case RemoveEntrant():
                self._remove_entrants(order.all_names, now)
            case SetEntries(entries_open):
                self._entries.are_open = entries_open
            case Pause():
                self._set_paused(True, now)
            case Resume():
                self._set_paused(False, now)
            case SetSpeed(tick_ms):
                self._screen.set_speed(tick_ms, now)
                if self._screen.featured:
                    self._pace(self._screen.featured)
        self._delete_stale_replays(now)
        self._due = now
        self._show()

    def _start_final(self, order: StartFinal, now: float) -> None:
        if self._final and not self._final.bracket.champion:
            raise MistakeError("A final is under way here. Stop it first.")
        bracket = draw_bracket(order, self._rows())
        self._change_stage(Final(bracket), now)

    def _stop_final(self, now: float) -> None:
        if not self._final:
            raise MistakeError("There is no final here.")
        self._change_stage(None, now)

    def _change_stage(self, final: Final | None, now: float) -> None:
        """Call off every game, and go on with this final, or with the ladder if there is none."""
        self._call_off(self._games.running, now)
        self._finish(now)
        self._final = final
        self._matchmaker.empty_queue()
        self._set_free(self._entrants, now)
        self._screen.paused = False
        self._screen.end_game(now, shows_bracket=final is not None)
        self._screen.clear()

    def _finish(self, now: float) -> None:
        """Record what has been decided of a final that is cut short."""
        bracket = self._bracket
        if bracket and bracket.has_begun and not bracket.champion:
            self._record(bracket.result())

    def _reset_ladder(self, now: float) -> None:
        if not self._final:
            self._call_off(self._games.running, now)
        self._forget(list(self._ladder.careers))
        for entrant in self._entrants.values():
            self._ladder.enter(entrant.seat.name)
        self._enter_bots()
        for kept in self.seats.kept.all():
            if not self._entries.wants(kept):
                self.seats.kept.remove(kept.name)
        self._set_free(self._entrants, now)

    def _start_new_class(self, now: float) -> None:
        self._change_stage(None, now)
        for seat in list(self.seats.by_id.values()):
            self._dismiss(seat, "The host has started a new class here.", now)
        self.seats.kept.restore([])
        self._reset_ladder(now)
        self._entries.are_open = True

    def _remove_entrants(self, names: Sequence[str], now: float) -> None:
        for name in names:
            if not self._entries.is_entrant(name):
                raise MistakeError(f"There is no entrant {quote(name)}.")
        keys = {name_key(name) for name in names}
        self._call_off(self._games.with_any_of(keys), now)
        for key in keys:
            if seat := self.seats.named(key):
                self._dismiss(seat, "The host has removed you from the contest.", now)
            self.seats.kept.remove(key)
            if self._final:
                self._final.withdraw(key)
        self._forget(keys)

    def _set_paused(self, paused: bool, now: float) -> None:
        self._screen.paused = paused
        self._games.restart_clocks(now)
        if self._final:
            self._final.restart_clocks(now)

    def _names_removed(self, now: float) -> None:
        self._call_off(self._games.with_any_of(self.seats.removed), now)
        if not self._screen.featured:
            self._screen.clear()  # the last position of a finished game may show such a name
        self._show()
