"""A room that holds the tic-tac-toe queue and all of its matches."""

import math
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from msgspec.structs import replace

from ...games.tictactoe.pairing import Match, Pairing
from ...games.tictactoe.perfect import best_cell
from ...games.tictactoe.rules import TicTacToeRules
from ...results import Result
from ..commands import HOUSE, ConnectionId, Join, Move
from ..config import RoomConfig
from ..notices import RefusedError, refusal
from ..room import Room, wrong_game
from ..seats import Seat
from .checkpoint import SavedMatch, TicTacToeCheckpoint
from .deadlines import Deadlines
from .messages import (
    Again,
    AskForBot,
    Click,
    Matches,
    MatchesFrame,
    MatchState,
    OpponentLeft,
    Waiting,
)
from .view import placings_of, view_of

SHOWN_MATCHES = 32
# In a room with `bots`, someone who has waited this long is given one.
BOT_AFTER_S = 3
MATCH_HELD_S = 30
# Moves take effect at once. Spectators see them this much later, so that one frame shows many.
_VIEW_DELAY_S = 0.1
_BOT = Join(anonymous=True, bot="perfect-bot")


class TicTacToeRoom(Room[TicTacToeRules, TicTacToeCheckpoint]):
    """A match waits for a player who joined with `keep`, and counts it as a loss if they go."""

    def __init__(self, config: RoomConfig) -> None:
        super().__init__(config)
        self._pairing = Pairing()
        self._moves = Deadlines[Match](self.rules.move_timeout_s or math.inf)
        self._away = Deadlines[int](MATCH_HELD_S)  # by seat
        self._lasting: dict[int, Match] = {}  # those that are saved, by id
        self._missed: dict[int, MatchState] = {}  # how its match ended while a seat was away
        self._shown: Matches | None = None
        self._due = self._bot_due = math.inf
        self._games = 0

    def state(self) -> Matches:
        matches, waiting = self._pairing.matches, self._pairing.waiting
        shown = tuple(view_of(m, self.seats) for m in islice(matches.values(), SHOWN_MATCHES))
        name = None if waiting is None else self.seats.by_id[waiting].name
        return Matches(name, len(matches), shown)

    # Saving

    def restore(self, saved: TicTacToeCheckpoint, now: float) -> None:
        self._games, self._pairing.made = saved.games, saved.matches_made
        for each in saved.matches:
            match = self._lasting[each.id] = Match(each.id, each.x, each.o)
            match.set_board(each.board)
            match.rematch = each.rematch
            self._pairing.add(match)
            for seat in self._players(match):
                if each.bot and seat.id == match.o:
                    self._seat(seat, (HOUSE, -match.id), _BOT, now)
                else:
                    self._wait_for(seat, now)
            if match.turn:
                self._moves.restart(match, now)

    def _save(self) -> TicTacToeCheckpoint:
        matches = [
            SavedMatch(m.id, m.x, m.o, m.board, m.rematch, m.o in self.seats.bots)
            for m in self._lasting.values()
        ]
        return TicTacToeCheckpoint(self._games, self._pairing.made, matches)

    def _seats_to_save(self) -> Iterable[Seat]:
        playing = {seat.id: seat for m in self._lasting.values() for seat in self._players(m)}
        return (self.seats.locked | playing).values()

    # Time

    @property
    def due(self) -> float:
        return self._due

    def _changed(self, now: float) -> None:
        """The room will look at its view and its deadlines again."""
        if self._due > now + _VIEW_DELAY_S:
            self._due = now + _VIEW_DELAY_S

    def _followers_changed(self, now: float) -> None:
        self._shown = None
        self._changed(now)

    def _advance(self, now: float) -> None:
        for id in self._away.passed(now):
            self._hold(self.seats.by_id[id], now)
        for match in self._moves.passed(now):
            self._dismiss_slow_mover(match, now)
        waiting = self._pairing.waiting is not None
        if waiting and now >= self._bot_due and len(self.seats.bots) < len(self.config.bots):
            with suppress(RefusedError):
                self._bring_bot(now)
        if (state := self.state()) != self._shown:
            self._shown = state
            self._broadcast(MatchesFrame(state))
        bot_due = self._bot_due if now < self._bot_due else math.inf
        self._due = min(self._away.soonest, self._moves.soonest, bot_due)

    def _dismiss_slow_mover(self, match: Match, now: float) -> None:
        assert match.mover is not None
        seat, limit = self.seats.by_id[match.mover], self.rules.move_timeout_s
        hint = f"No move came for {limit:g} seconds (move_timeout_s), so the match is over."
        self._tell(seat, refusal("too_slow", hint))
        self._hold(seat, now)

    # Coming and going

    def _join(self, connection: ConnectionId, join: Join, now: float) -> None:
        seat = self.seats.find(connection, join, now)
        resumes, missed = self.seats.is_held(seat), self._missed.pop(seat.id, None)
        self._seat(seat, connection, join, now)
        if match := self._pairing.match_of.get(seat.id):
            was_away = self._away.pop(seat.id, None) is not None
            self._tell_of(match, self._players(match) if was_away else [seat], now)
        elif resumes and missed and join.keep:
            self._tell(seat, missed)
            self._tell(seat, OpponentLeft())
        else:
            self._enter(seat, now)

    def _drop(self, seat: Seat, now: float, blameless: bool) -> None:
        match = self._pairing.match_of.get(seat.id)
        if match and (seat.keep or (blameless and match.id in self._lasting)):
            self._wait_for(seat, now)
            self._tell_of(match, self._players(match), now)
        else:
            self._hold(seat, now)

    def _wait_for(self, seat: Seat, now: float) -> None:
        self.seats.reserve(seat, now)
        self._away.restart(seat.id, now)
        self._changed(now)

    def _withdraw(self, seat: Seat, now: float) -> None:
        self._changed(now)
        if not (match := self._pairing.leave(seat.id)):
            return
        opponent = self.seats.by_id[match.opponent(seat.id)]
        deadlines = {each.id: self._away.pop(each.id, None) for each in (seat, opponent)}
        # Two who went at the same moment were both sent away by the server.
        both_sent_away = deadlines[seat.id] == deadlines[opponent.id] is not None
        if match.turn and seat.keep and not both_sent_away:
            match.forfeit(seat.id)
            self._score(match)
            self._tell_of(match, [opponent], now)
        self._moves.pop(match, None)
        if self._lasting.pop(match.id, None):
            self._save_within(0)
        for id in (id for id, deadline in deadlines.items() if deadline and not match.turn):
            self._missed[id] = view_of(match, self.seats, match.mark(id))
        self._tell(opponent, OpponentLeft())
        if opponent.join.bot or deadlines[opponent.id]:
            self.seats.hold(opponent, now)

    def _enter(self, seat: Seat, now: float) -> None:
        if not (match := self._pairing.enter(seat.id)):
            self._bot_due = now + BOT_AFTER_S
            self._changed(now)
            return self._tell(seat, Waiting())
        x, o = self._players(match)
        # Someone with no name could never come back to it.
        if (x.keep or o.keep) and all(s.join.bot or not s.join.anonymous for s in (x, o)):
            self._lasting[match.id] = match
        return self._show(match, now)

    def _bring_bot(self, now: float) -> None:
        self._join((HOUSE, self.seats.guests + 1), _BOT, now)

    # Playing

    def _play(self, seat: Seat, move: Move, now: float) -> None:
        match = self._pairing.match_of.get(seat.id)
        if isinstance(move, Click):
            self._click(seat, match, move.cell, now)
        elif isinstance(move, Again):
            self._again(seat, match, now)
        elif not isinstance(move, AskForBot):
            raise wrong_game(move, self.config.game)
        elif self._pairing.waiting == seat.id:
            self._bring_bot(now)
        else:
            raise RefusedError(
                "illegal_move", '"bot" came, but only someone who is waiting can ask for it.'
            )

    def _again(self, seat: Seat, match: Match | None, now: float) -> None:
        if match is None:
            self._enter(seat, now)
        elif match.turn:
            raise RefusedError("illegal_move", '"again" came, but this game is not over yet.')
        elif (opponent := match.opponent(seat.id)) in self._away:
            self._hold(self.seats.by_id[opponent], now)
            self._enter(seat, now)
        elif seat.id not in match.rematch:
            match.ask_again(seat.id)
            if opponent in self.seats.bots:
                match.ask_again(opponent)
            self._show(match, now)

    def _click(self, seat: Seat, match: Match | None, cell: int, now: float) -> None:
        if match is None:
            problem = "you have no opponent yet. Wait for a match"
        elif match.turn is None:
            problem = 'this game is over. Send "again" for a rematch'
        elif match.mover != seat.id:
            problem = "it is your opponent's turn. Wait for yours"
        elif match.board[cell] != ".":
            free = ", ".join(str(n) for n, mark in enumerate(match.board) if mark == ".")
            problem = f"that cell is taken. These are free: {free}"
        else:
            match.click(cell)
            return self._show(match, now)
        raise RefusedError("illegal_move", f"A click on cell {cell} came, but {problem}.")

    def _show(self, match: Match, now: float) -> None:
        self._changed(now)
        if match.turn:
            self._moves.restart(match, now)
        elif self._moves.pop(match, None):
            self._score(match)
        if match.id in self._lasting:
            self._save_within(0)
        self._tell_of(match, self._players(match), now)
        if match.mover in self.seats.bots:
            match.click(best_cell(match.board))
            self._show(match, now)

    def _tell_of(self, match: Match, seats: Iterable[Seat], now: float) -> None:
        for seat in seats:
            view = view_of(match, self.seats, match.mark(seat.id))
            if self._away and (deadline := self._away.get(match.opponent(seat.id))):
                view = replace(view, away_s=round(deadline - now))
            self._tell(seat, view)

    def _score(self, match: Match) -> None:
        for seat in self._players(match):
            if match.winner == match.mark(seat.id) and not seat.join.anonymous:
                self._crown(seat)
        self._games += 1
        name, generation = self.config.name, self.config.generation
        id = f"{name}.{generation}-{self._games}" if generation else f"{name}-{self._games}"
        self._record(Result(id, placings_of(match, self.seats)))

    def _players(self, match: Match) -> tuple[Seat, Seat]:
        return self.seats.by_id[match.x], self.seats.by_id[match.o]
