"""A room that holds a contest.

An entrant is a program, which is connected, or an entry, for which a worker thinks.

A contest has no board of its own. It runs many live `Games` side by side, and each program is sent
only the one that it is in. Spectators are sent the one on the `Screen`. A ladder game between
entries is no live game: a worker plays all of it, and the room hears only how it went.

Until the host starts a final, the `LadderStage` puts free entrants into games, and counts their
results. During a `Final`, its bracket says who plays and counts the results instead. `Attendance`
says whom the room waits for, and who makes way. `Entries` says what may be handed in.

The room decides none of those things. It carries joins, turns, finished games and the host's orders
to the part that does, and is due whenever the first of its parts is.
"""

import math
import random
from collections.abc import Collection, Iterable, Mapping
from functools import partial

from ...mistakes import MistakeError
from ...replays.state import State
from ...wording.numbering import number_repeats
from ..checkpoints import SavedSeat
from ..commands import ConnectionId, Join, Move
from ..config import RoomConfig
from ..effects import Effects, ReplayLines, ReplayPiece
from ..errands import Errand, Urgency
from ..notices import RefusedError, refusal
from ..orders import Order
from ..room import Room, wrong_game
from ..roster import Roster
from ..seat import Seat
from ..snake.checkpoint import TICK_MARGIN
from ..snake.messages import Respawn, Turn
from ..snake.orders import Pause, Resume, SetSpeed
from .attendance import Attendance
from .bracket import Bracket
from .checkpoint import ContestCheckpoint
from .deadlines import Deadlines, read_time, write_time
from .entries import NOT_ON_THE_LIST, Entries
from .entry import Entry
from .final import Final, draw_bracket, find_entrant, is_eligible
from .games import Games
from .ladder import LADDER_REPLAYS, Row
from .ladder_stage import Heat, LadderStage
from .live_game import Entrant, LiveGame
from .messages import (
    ContestStatus,
    NewClass,
    RemoveEntrant,
    ResetLadder,
    SetDeadline,
    SetEntries,
    StartFinal,
    StopFinal,
)
from .planner import Planner
from .rules import ContestRules
from .screen import Screen
from .shares import Shares
from .thinking import Played, play_whole
from .views import Views, entrant_in

_SAVED_WITHIN_S = 5  # for a change to the ladder, and in any case before the ladder shows it
_FINAL_REPLAYS = "final-"  # how the ids of a final's games start
_SHOWN_GAMES = "shown-"  # how the ids of the games start that are played only for the screen
_HURRIED_GAME_S = 1  # of CPU time


class ContestRoom(Room[ContestRules, ContestCheckpoint]):
    saved_as = "contest"
    is_lasting = True

    def __init__(self, config: RoomConfig, roster: Roster) -> None:
        super().__init__(config, roster)
        self._entrants: dict[str, Entrant] = {}  # those who are connected, by member
        # Each house bot's kind, by name. A member may have had that name before the config did.
        bots = zip(number_repeats(config.bots, from_one=True), config.bots, strict=True)
        self._bots = {name: kind for name, kind in bots if not roster.named(name)}
        self._chance = random.Random(config.seed)
        self._games = Games(self.rules, self._tell, self._send)
        self._screen = Screen(self.rules, self._games)
        self._stage = LadderStage(self.rules.snakes_per_game, self._chance)
        self._ladder = self._stage.ladder
        self._planner = Planner(config, roster, self._ladder, self._bots, self._chance)
        self._deadlines = Deadlines()
        self._entries_may_play = False  # whether to look for another game between entries
        self._final: Final | None = None
        self._entries_are_open = True
        self._has_had_a_new_class = False
        self._due = math.inf

    def begin(self, now: float) -> None:
        self._stage.enter_house_bots(self._bots, self.config.preset)
        self._stage.publish()
        self._review_players(now)

    def restore(self, saved: ContestCheckpoint, now: float) -> None:
        self._games.tick = saved.tick + TICK_MARGIN
        self._screen.restore(saved)
        self._ladder.careers = saved.ladder.careers
        self._final = Final(saved.bracket) if saved.bracket else None
        self._entries_are_open = saved.entries_open
        self._deadlines = saved.deadlines
        self._has_had_a_new_class = saved.has_had_a_new_class
        self._stage.replays.keep(saved.shown_replays, now)
        self._stage.replays.drop(saved.shown_replays)
        was_made_again = saved.generation != self.config.generation
        if was_made_again and saved.game_played not in ("", self.rules.game_played()):
            self._reset_ladder(now)
        elif (saved.game_played, saved.think_ms) != (self.rules.game_played(), self.rules.think_ms):
            # A settled entry would otherwise keep a rating from another game.
            for member, career in list(self._ladder.careers.items()):
                if career.entry:
                    self._stage.start_again(member, career.entry.afresh())
        self._due = now

    def _save(self) -> ContestCheckpoint:
        return ContestCheckpoint(
            tick=self._games.tick,
            ladder=self._ladder,
            bracket=self._final.bracket if self._final else None,
            entries_open=self._entries_are_open,
            paused=self._screen.paused,
            configured_tick_ms=self.rules.tick_ms,
            tick_ms=self._screen.tick_ms,
            shown_replays=list(self._stage.replays.dropped),
            generation=self.config.generation,
            game_played=self.rules.game_played(),
            think_ms=self.rules.think_ms,
            deadlines=self._deadlines,
            has_had_a_new_class=self._has_had_a_new_class,
        )

    # What is shown

    def state(self) -> State:
        return self._screen.state()

    def status(self) -> ContestStatus:
        return ContestStatus(
            tick_ms=self._screen.tick_ms,
            paused=self._screen.paused,
            stage=self._final.stage if self._final else "ladder",
            entries_open=self._entries_are_open,
            hosting=self.surroundings.workers.hosting,
            deadline=write_time(self._deadlines.at),
            has_class_list=self.roster.listed > 0,
            ladder_is_final=self._ladder_is_final(),
        )

    def view(self, name: str, query: Mapping[str, str]) -> object:
        rows = self.rows()
        views = Views(
            ladder=self._ladder,
            rows=rows,
            final=self._final,
            seats=self.seats,
            status=self.status(),
            eligible=self._eligible(rows),
            deadlines=self._deadlines,
        )
        return views.named(name, query)

    def keep_what_is_listed(self, name: str, query: Mapping[str, str], now: float) -> None:
        if career := self._ladder.careers.get(entrant_in(query, self.seats)):
            self._stage.replays.keep((note.id for note in career.shown_notes()), now)

    def rows(self) -> dict[str, Row]:
        return self._ladder.rows(self._entrants, self.seats, self.entries.is_hosting)

    def _eligible(self, rows: Mapping[str, Row]) -> set[str]:
        entries = self.entries
        return {
            member
            for member, row in rows.items()
            if is_eligible(row, not (entries.is_hosting and entries.is_too_late(member)))
        }

    def _ladder_is_final(self) -> bool:
        stage = self._stage
        if self.entries.today <= self._deadlines.last or stage.publish_at < math.inf:
            return False
        if not self.entries.is_hosting:
            careers = self._ladder.careers.values()
            return all(career.is_settled for career in careers if career.has_entry)
        return not stage.entry_games.has_work(bool(stage.bots))

    def _followers_changed(self, now: float) -> None:
        self._due = now

    def _watchers_changed(self, now: float) -> None:
        self._due = now
        self._screen.note_watching(bool(self.watchers), keeps_game=self._final is not None)
        if not self.watchers:
            shown = [live for live in self._games.running if live.id.startswith(_SHOWN_GAMES)]
            self._call_off(shown, now)

    def _names_changed(self, now: float) -> None:
        rude = [live for live in self._games.running if self._shows_a_removed_name(live)]
        if rude:
            self._call_off(rude, now)
        self._screen.clear_ending()  # the last position of a game may show such a name
        self._review_players(now)

    def _shows_a_removed_name(self, live: LiveGame) -> bool:
        names = [*live.names.values(), *map(self.roster.name_of, live.names)]
        return any(map(self.seats.is_removed, names))

    def _take_effects(self) -> Effects:
        if self._screen.frames:
            self._effects.outputs += self._screen.take_frames()
        return super()._take_effects()

    # Entrants

    @property
    def _attendance(self) -> Attendance:
        return Attendance(self.seats, self._ladder, self._games, self._final)

    def own_names(self) -> Collection[str]:
        return self._bots

    def check_is_open(self) -> None:
        if self.roster.listed:
            raise RefusedError("at_capacity", NOT_ON_THE_LIST)
        if not self._entries_are_open:
            raise RefusedError("at_capacity", "The host has closed this contest to new names.")

    def _join(self, connection: ConnectionId, join: Join, now: float) -> None:
        if join.returning and self._has_had_a_new_class and not self.knows(join.member):
            hint = "The host has started a new class here. If you are in it, start again."
            raise RefusedError("kicked", hint)
        self.entries.check_takes_program(join.member)
        seat = self.seats.find(connection, join, now)
        self._seat(seat, connection, join, now)
        entrant = Entrant(seat)
        self._entrants[seat.member] = entrant
        self._ladder.enter(seat.member)
        if self._ladder.careers[seat.member].entry:
            self._stage.start_again(seat.member, entry=None)
            self._review_players(now)
        self._hear_from(entrant, now)
        self._games.welcome_back(entrant)
        self._set_free([seat.member], now)

    def _make_way(self, join: Join, now: float) -> bool:
        seat = self._attendance.seat_to_give_up(join.member, self._entrants.values(), now)
        if seat is None:
            return False
        hint = "The contest is full, and your seat has gone to someone with a better claim to it."
        self._tell(seat, refusal("kicked", hint))
        self._hold(seat, now)
        return True

    def _withdraw(self, seat: Seat, now: float) -> None:
        self._entrants.pop(seat.member, None)
        self._stage.queue.remove(seat.member)
        self._due = now
        if live := self._games.by_entrant.get(seat.member):
            live.lose(seat.member)

    def _leave(self, connection: ConnectionId, now: float) -> None:
        seat = self.seats.of(connection)
        super()._leave(connection, now)
        self.seats.note_absent(seat)  # her rating stays, so she must too

    def knows(self, member: str) -> bool:
        career = self._ladder.careers.get(member)
        has_entered = career is not None and career.entry is not None
        return has_entered or member in self._deadlines.extensions or super().knows(member)

    def _others_known(self) -> Iterable[str]:
        careers = self._ladder.careers
        return [*(each for each in careers if careers[each].entry), *self._deadlines.extensions]

    def _waits_for(self, absent: SavedSeat) -> bool:
        return self._attendance.has_record(absent.member)

    def _expendable(self) -> list[SavedSeat]:
        return self._attendance.expendable()

    def _forget(self, member: str) -> None:
        self._stage.forget([member])
        self._deadlines.extensions.pop(member, None)
        if self._final:
            self._final.bracket.note_departure(member, self.roster)
        self._save_within(_SAVED_WITHIN_S)

    def _free(self, member: str, reason: str, now: float) -> None:
        if games := self._games.with_member(member):
            self._call_off(games, now)
        super()._free(member, reason, now)
        self._review_players(now)

    def _play(self, seat: Seat, move: Move, now: float) -> None:
        if isinstance(move, Turn):
            entrant = self._entrants[seat.member]
            live = self._games.by_entrant.get(seat.member)
            if live is None:
                entrant.note_turn(move, tick=None)
                self._hear_from(entrant, now)
                return
            live.hear(entrant, move, now)
            if live.due < self._due and not self._screen.paused:
                self._due = live.due
        elif not isinstance(move, Respawn):
            raise wrong_game(move, self.config.game)

    def _hear_from(self, entrant: Entrant, now: float) -> None:
        """Note a sign of life between games, for which a final may be waiting."""
        if self._final and self._final.is_still_in(entrant.member):
            self._final.hear_from(entrant.member)
            self._due = now

    def _set_free(self, members: Iterable[str], now: float) -> None:
        """Queue these entrants for a ladder game, if they are connected and have no snake."""
        self._due = now
        if self._final:
            return
        for member in members:
            if member in self._entrants and member not in self._games.by_entrant:
                self._stage.set_free(self._entrants[member], now)

    # Entries

    @property
    def entries(self) -> Entries:
        is_hosting = self.surroundings.workers.hosting != "off"
        today = self.surroundings.calendar()
        return Entries(self.seats, self._ladder, self._final, self._deadlines, is_hosting, today)

    @property
    def shares(self) -> Shares:
        return self._stage.entry_games.shares

    def deadline_of(self, member: str) -> float:
        return self._deadlines.of(member)

    def take_entry(self, member: str, entry: Entry, now: float) -> Effects:
        """Play a member's entry from now on. If it is the one that she had, it carries on."""
        if seat := self.seats.by_member.get(member):
            self._dismiss(seat, "This name has an entry now, which the server plays.", now)
        self._ladder.enter(member)
        last = self._ladder.careers[member].entry
        if last and last.document == entry.document:
            last.is_withdrawn = False
        else:
            self._stage.start_again(member, entry)
        others = [each for each in self._stage.entry_games.unsettled() if each != member]
        self.shares.join(member, others)
        self._review_players(now)
        self._effects.stale_replays += self._stage.replays.take_stale(now)
        return self._take_effects()

    def withdraw_entry(self, member: str, now: float) -> Effects:
        self._ladder.entry_of(member).is_withdrawn = True
        self._review_players(now)
        return self._take_effects()

    def _review_players(self, now: float) -> None:
        """Work out again which entries and house bots can play."""
        self._stage.bots = [name for name in self._bots if name not in self.seats.removed]
        self._stage.entry_games.playable = self.entries.playable()
        self._entries_may_play = True
        self._due = now

    def _send(self, errand: Errand) -> None:
        self._effects.errands.append(errand)

    def _hear(self, errand_id: str, outcome: object, now: float) -> None:
        if live := self._games.waiting_for(errand_id):
            if outcome is None:
                self._call_off([live], now)
                self._review_players(now)
            else:
                self._games.hear_worker(live, outcome)
                if not self._screen.paused:
                    self._due = min(self._due, live.due)
        elif draw := self._stage.entry_games.running.pop(errand_id, None):
            if isinstance(outcome, Played) and self._stage.count_whole(draw, outcome, now):
                self._store_replay(ReplayPiece(errand_id, outcome.replay, opens=True))
            self._review_players(now)

    # Games

    @property
    def due(self) -> float:
        return self._due

    def _advance(self, now: float) -> None:
        if self._stage.publish_at <= now:
            self._stage.publish()
            self._effects.stale_replays += self._stage.replays.take_stale(now)
            self._save_within(0)
        if self._screen.paused:
            self._due = self._stage.publish_at
            return

        for live, freed in self._games.step_due(now):
            if freed:
                self._set_free(freed, now)
            if live is self._screen.featured:
                self._screen.show_step(live, now, shows_bracket=self._final is not None)
            if live.over:
                self._count_game(live, now)
        stage_due = self._run_final(self._final, now) if self._final else self._run_ladder(now)
        screen_due = self._screen.advance(now)
        self._due = min(stage_due, screen_due, self._games.due, self._stage.publish_at)

    def _run_ladder(self, now: float) -> float:
        """Start the ladder's games that are due, and return when the next one will be."""
        stage = self._stage
        if self.surroundings.calendar() > self._deadlines.at:
            for member in filter(self.entries.is_too_late, stage.queue.waiting()):
                stage.queue.remove(member)
        self._run_screen(now)
        while stage.programs_due(self._games.places_for_entries) <= now:
            heat = stage.take_programs(self._games.places_for_entries)
            self._start_game(LADDER_REPLAYS, heat, now)
        if self._screen.wants_a_game(now):
            self._screen.feature_a_programs_game(self._ladder.careers)
        if self._entries_may_play:
            self._entries_may_play = False
            self._start_entry_games(now)
        return stage.programs_due(self._games.places_for_entries)

    def _start_entry_games(self, now: float) -> None:
        stage = self._stage
        while draw := stage.entry_games.draw(self.surroundings.workers.size, bool(stage.bots), now):
            plan = self._planner.plan(LADDER_REPLAYS, stage.heat_of(draw))
            most_s = _HURRIED_GAME_S if draw.urgency == Urgency.QUICK else math.inf
            stage.entry_games.running[plan.id] = draw
            work = partial(play_whole, plan, most_s)
            self._send(Errand(plan.id, draw.urgency, work, plan.documents))

    def _run_screen(self, now: float) -> None:
        """Have entries play for a screen that is free, as often as their numbers deserve."""
        entries = len(self._stage.entry_games.playable)
        if not entries or not self._screen.wants_a_game(now):
            return
        programs = len(self._games.by_entrant)
        if self._chance.randrange(entries + programs) < entries and (
            heat := self._stage.heat_for_the_screen(self._games.places_for_entries)
        ):
            self._screen.feature(self._start_game(_SHOWN_GAMES, heat, now))

    def _run_final(self, final: Final, now: float) -> float:
        """Start the final's games that can be played, and return when to look again."""
        if self.watchers and self._screen.free_at > now:
            return math.inf  # the spectators are still looking at the bracket
        barred = {self.seats.member_named(key) or "" for key in self.seats.removed}
        is_hosting = self.entries.is_hosting
        hosted = {
            each for each in final.bracket.seeds if is_hosting and self._ladder.has_entry(each)
        }
        ready, forfeited = final.call_duels(hosted | self._entrants.keys(), barred, now)
        for duel in ready:
            if len(hosted.intersection(duel.finalists)) > self._games.places_for_entries:
                continue  # it is called again when a game ends
            live = self._start_game(_FINAL_REPLAYS, Heat(duel.finalists), now)
            final.playing[live.id] = duel
            if final.bracket.is_featured:
                self._screen.feature(live)
        if forfeited:
            self._save_bracket(final.bracket)
            return now
        return final.due

    def _start_game(self, id_prefix: str, heat: Heat, now: float) -> LiveGame:
        entrants = [self._entrants[member] for member in heat.members if member in self._entrants]
        return self._games.start(self._planner.plan(id_prefix, heat), entrants, now)

    def _count_game(self, live: LiveGame, now: float) -> None:
        """Give a finished game's result to the final or the ladder, and store its replay."""
        if live.id.startswith(_SHOWN_GAMES):
            return
        result = live.result()
        final = self._final
        if final is None:
            too_late = set(filter(self.entries.is_too_late, live.seat_ids))
            if self._stage.count(result, now, too_late):
                self._store_replay(ReplayLines(live.id, live.replay(), opens=True))
            if result.reports:
                self._review_players(now)
        elif not final.excuse(result):
            title = final.bracket.title_of_next_game(final.playing[live.id])
            self._store_replay(ReplayLines(live.id, live.replay(title), opens=True))
            final.count(result)
            self._save_bracket(final.bracket)

    def _store_replay(self, replay: ReplayLines | ReplayPiece) -> None:
        self._effects.replays.append(replay)
        self._save_within(_SAVED_WITHIN_S)

    def _save_bracket(self, bracket: Bracket) -> None:
        self._save_within(0)
        if bracket.champion:
            self._record(*bracket.result(self.roster))

    def _call_off(self, games: Iterable[LiveGame], now: float) -> None:
        for live in list(games):
            self._games.call_off(live)
            if self._final:
                del self._final.playing[live.id]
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
                self._remove_entrants(order, now)
            case SetEntries(entries_open):
                self._entries_are_open = entries_open
            case SetDeadline():
                self._set_deadline(order, now)
            case Pause():
                self._set_paused(True, now)
            case Resume():
                self._set_paused(False, now)
            case SetSpeed(tick_ms):
                self._screen.set_speed(tick_ms, now)
        self._effects.stale_replays += self._stage.replays.take_stale(now)
        self._save_within(_SAVED_WITHIN_S)
        self._due = now
        self._screen.show()

    def _start_final(self, order: StartFinal, now: float) -> None:
        if self._final and not self._final.bracket.champion:
            raise MistakeError("A final is under way here. Stop it first.")
        rows = self.rows()
        bracket = draw_bracket(order, rows, self._eligible(rows), self.roster)
        self._change_stage(Final(bracket), now)

    def _stop_final(self, now: float) -> None:
        if not self._final:
            raise MistakeError("There is no final here.")
        self._change_stage(None, now)

    def _change_stage(self, final: Final | None, now: float) -> None:
        """Call off every game, and go on with this final, or with the ladder if there is none."""
        self._call_off(self._games.running, now)
        self._record_a_final_cut_short(is_provisional=False)
        self._final = final
        self._stage.queue.empty_queue()
        self._stage.entry_games.running.clear()
        self._review_players(now)
        self._set_free(self._entrants, now)
        self._screen.change_stage(now, shows_bracket=final is not None)

    def _finish(self, now: float) -> None:
        self._record_a_final_cut_short(is_provisional=True)  # it goes on if the room is reopened

    def _record_a_final_cut_short(self, is_provisional: bool) -> None:
        bracket = self._final.bracket if self._final else None
        if bracket and bracket.has_begun and not bracket.champion:
            self._record(*bracket.result(self.roster), is_provisional)

    def _reset_ladder(self, now: float) -> None:
        if not self._final:
            self._call_off(self._games.running, now)
        protected = {person.id for person in self.roster if person.protected}
        self._stage.start_afresh(staying=protected)
        self._stage.enter_house_bots(self._bots, self.config.preset)
        self._review_players(now)
        self._review(self.seats.absent.keys() - protected)
        self._set_free(self._entrants, now)

    def _start_new_class(self, now: float) -> None:
        self._change_stage(None, now)
        self._has_had_a_new_class = True
        for person in self.roster:
            self._free(person.id, "The host has started a new class here.", now)
        self._reset_ladder(now)
        self._entries_are_open = True
        self._deadlines = Deadlines()

    def _set_deadline(self, order: SetDeadline, now: float) -> None:
        at = math.inf if order.at is None else read_time(order.at)
        if not order.name:
            self._deadlines.at = at
        elif order.at is None:
            member = find_entrant(order.name, self.roster, among=self.roster)
            self._deadlines.extensions.pop(member, None)
        else:
            member = find_entrant(order.name, self.roster, among=self.roster)
            self._deadlines.extensions[member] = at
        self._set_free(self._entrants, now)

    def _remove_entrants(self, order: RemoveEntrant, now: float) -> None:
        members = {find_entrant(name, self.roster, among=self.roster) for name in order.all_names}
        if order.address:
            ids = (person.id for person in self.roster)
            members |= {id for id in ids if self.seats.address_of(id) == order.address}
        if not members:
            raise MistakeError("No entrant has come from that address.")
        for member in members:
            self._free(member, "The host has removed you from the contest.", now)

    def _set_paused(self, paused: bool, now: float) -> None:
        self._screen.paused = paused
        self._games.restart_clocks(now)
        if self._final:
            self._final.restart_clocks(now)
