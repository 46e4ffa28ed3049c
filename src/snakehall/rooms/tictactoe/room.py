"""A room that holds the tic-tac-toe queue and all of its matches."""

import math
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from ...games.tictactoe.board import Mark
from ...games.tictactoe.pairing import Match, Pairing
from ...games.tictactoe.perfect import best_cell
from ...games.tictactoe.rules import TicTacToeRules
from ..commands import HOUSE, ConnectionId, Join, Move
from ..config import RoomConfig
from ..notices import RefusedError, refusal
from ..results import Placing, Result
from ..room import Room
from ..seats import Seat
from .checkpoint import TicTacToeCheckpoint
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

SHOWN_MATCHES = 32
# In a room with `bots`, someone who has waited this long is given one.
BOT_AFTER_S = 3


# Moves take effect at once. Spectators see them this much later, so that one frame shows many.
_VIEW_DELAY_S = 0.1


class TicTacToeRoom(Room[TicTacToeRules, TicTacToeCheckpoint]):
    def __init__(self, config: RoomConfig) -> None:
        super().__init__(config)
        self._pairing = Pairing()
        self._last_moves: dict[Match, float] = {}  # of running games, longest ago first
        self._shown: Matches | None = None
        self._due = self._bot_due = math.inf
        self._games = 0

    @property
    def due(self) -> float:
        return self._due

    def _changed(self, now: float) -> None:
        """The room will look at its view and its deadlines again."""
        if self._due > now + _VIEW_DELAY_S:
            self._due = now + _VIEW_DELAY_S

    def _advance(self, now: float) -> None:
        self._dismiss_slow_movers(now)
        bot_wanted = self._pairing.waiting is not None and len(self.seats.bots) < len(
            self.config.bots
        )
        if bot_wanted and now >= self._bot_due:
            with suppress(RefusedError):
                self._bring_bot(now)
        state = self.state()
        if state != self._shown:
            self._shown = state
            self._broadcast(MatchesFrame(state))
        last_move = next(iter(self._last_moves.values()), math.inf)
        self._due = last_move + (self.rules.move_timeout_s or math.inf)
        if bot_wanted and now < self._bot_due:
            self._due = min(self._due, self._bot_due)

    def state(self) -> Matches:
        matches, waiting = self._pairing.matches, self._pairing.waiting
        shown = tuple(self._view(match) for match in islice(matches.values(), SHOWN_MATCHES))
        name = None if waiting is None else self.seats.by_id[waiting].name
        return Matches(name, len(matches), shown)

    def restore(self, saved: TicTacToeCheckpoint, now: float) -> None:
        self._games = saved.games

    def _save(self) -> TicTacToeCheckpoint:
        return TicTacToeCheckpoint(self._games)

    def _seats_to_save(self) -> Iterable[Seat]:
        return ()

    def _join(self, connection: ConnectionId, join: Join, now: float) -> None:
        seat = self.seats.find(connection, join, now)
        self._seat(seat, connection, join, now)
        if match := self._pairing.match_of.get(seat.id):
            self._tell(seat, self._view(match, match.mark(seat.id)))
        else:
            self._enter(seat, now)

    def _play(self, seat: Seat, move: Move, now: float) -> None:
        match = self._pairing.match_of.get(seat.id)
        if isinstance(move, Click):
            self._click(seat, match, move.cell, now)
        elif isinstance(move, AskForBot):
            if self._pairing.waiting != seat.id:
                raise RefusedError(
                    "illegal_move", '"bot" came, but only someone who is waiting can ask for it.'
                )
            self._bring_bot(now)
        elif not isinstance(move, Again):
            raise self._wrong_game(move)
        elif match is None:
            self._enter(seat, now)
        elif match.turn:
            raise RefusedError("illegal_move", '"again" came, but this game is not over yet.')
        elif seat.id not in match.rematch:
            match.ask_again(seat.id)
            if match.o in self.seats.bots:
                match.ask_again(match.o)
            self._show(match, now)

    def _withdraw(self, seat: Seat, now: float) -> None:
        self._changed(now)
        if match := self._pairing.leave(seat.id):
            self._last_moves.pop(match, None)
            opponent = self.seats.by_id[match.opponent(seat.id)]
            self._tell(opponent, OpponentLeft())
            if opponent.join.bot:
                self.seats.release(opponent)

    def _followers_changed(self, now: float) -> None:
        self._changed(now)
        self._shown = None

    def _enter(self, seat: Seat, now: float) -> None:
        if match := self._pairing.enter(seat.id):
            self._show(match, now)
        else:
            self._bot_due = now + BOT_AFTER_S
            self._changed(now)
            self._tell(seat, Waiting())

    def _bring_bot(self, now: float) -> None:
        self._join((HOUSE, self.seats.guests + 1), Join(anonymous=True, bot="perfect-bot"), now)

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
        self._last_moves.pop(match, None)
        if match.turn:
            self._last_moves[match] = now
        elif not match.rematch:
            self._score(match)
        self._tell(self.seats.by_id[match.x], self._view(match, "x"))
        self._tell(self.seats.by_id[match.o], self._view(match, "o"))
        if match.mover in self.seats.bots:
            match.click(best_cell(match.board))
            self._show(match, now)

    def _score(self, match: Match) -> None:
        placings = []
        for seat in self.seats.by_id[match.x], self.seats.by_id[match.o]:
            won = match.winner == match.mark(seat.id)
            if won and not seat.join.anonymous:
                self._crown(seat)
            rank = 1 if won or not match.winner else 2
            placings.append(Placing(rank, seat.name, int(won), bot=bool(seat.join.bot)))
        self._games += 1
        name, generation = self.config.name, self.config.generation
        id = f"{name}.{generation}-{self._games}" if generation else f"{name}-{self._games}"
        self._record(Result(id, tuple(sorted(placings, key=lambda p: p.rank))))

    def _view(self, match: Match, you: Mark | None = None) -> MatchState:
        x, o = self.seats.by_id[match.x].name, self.seats.by_id[match.o].name
        rematch = tuple(map(match.mark, match.rematch)) if match.rematch else ()
        return MatchState(
            match.id,
            x,
            o,
            match.board,
            match.turn,
            match.winner,
            match.line,
            rematch,
            you,
            match.o in self.seats.bots,
        )

    def _dismiss_slow_movers(self, now: float) -> None:
        limit = self.rules.move_timeout_s
        while limit and self._last_moves:
            match, moved_at = next(iter(self._last_moves.items()))
            if now < moved_at + limit:
                break
            assert match.mover is not None
            seat = self.seats.by_id[match.mover]
            hint = f"No move came for {limit:g} seconds (move_timeout_s), so the match is over."
            self._tell(seat, refusal("too_slow", hint))
            self._hold(seat, now)
