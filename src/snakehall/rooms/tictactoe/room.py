"""A room that holds the tic-tac-toe queue and all of its matches.

Players are told of each move at once. Spectators get a frame a little later, when the room is next
due, and that is also when it looks at its deadlines.

Most matches end when a player's connection does. A match is *lasting* if a player joined with
`keep` and both could come back to it. It is saved after every move, and it waits for a player who
is *away*. Someone with `keep` who leaves in the middle of a game loses it.
"""

import math
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from msgspec.structs import replace

from ...games.tictactoe.board import EMPTY, FREE
from ...games.tictactoe.pairing import Match, Pairing
from ...games.tictactoe.perfect import best_cell
from ...games.tictactoe.rules import TicTacToeRules
from ...results import Result
from ..commands import HOUSE, ConnectionId, Join, Move
from ..config import RoomConfig
from ..notices import RefusedError, refusal
from ..room import Room, wrong_game
from ..roster import Roster
from ..seat import Seat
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
    def __init__(self, config: RoomConfig, roster: Roster) -> None:
        super().__init__(config, roster)
        self._pairing = Pairing()
        move_timeout_s = self.rules.move_timeout_s
        self._moves = Deadlines[Match](move_timeout_s if move_timeout_s > 0 else math.inf)
        self._away = Deadlines[int](MATCH_HELD_S)  # by seat id
        self._lasting: dict[int, Match] = {}  # by match id
        self._missed: dict[int, MatchState] = {}  # how its match ended while a seat was away
        self._shown: Matches | None = None  # what spectators saw last
        self._due = math.inf
        self._bot_due = math.inf
        self._games = 0  # how many have been finished

    def state(self) -> Matches:
        matches = self._pairing.matches
        oldest = islice(matches.values(), SHOWN_MATCHES)
        waiting = self._pairing.waiting
        return Matches(
            waiting=None if waiting is None else self.seats.by_id[waiting].name,
            count=len(matches),
            matches=tuple(view_of(match, self.seats) for match in oldest),
        )

    # Saving

    def restore(self, saved: TicTacToeCheckpoint, now: float) -> None:
        self._games = saved.games
        self._pairing.made = saved.matches_made
        for saved_match in saved.matches:
            self._restore_match(saved_match, now)

    def _restore_match(self, saved: SavedMatch, now: float) -> None:
        match = Match(saved.id, saved.x, saved.o)
        match.set_board(saved.board)
        match.rematch = saved.rematch
        self._lasting[match.id] = match
        self._pairing.add(match)

        x, o = self._players(match)
        self._wait_for(x, now)
        if saved.bot:
            # The number is negative, so that it is never one that `_bring_bot` gives out.
            self._seat(o, (HOUSE, -match.id), _BOT, now)
        else:
            self._wait_for(o, now)
        if match.turn:
            self._moves.restart(match, now)

    def _save(self) -> TicTacToeCheckpoint:
        matches = [
            SavedMatch(
                id=match.id,
                x=match.x,
                o=match.o,
                board=match.board,
                rematch=match.rematch,
                bot=match.o in self.seats.bots,
            )
            for match in self._lasting.values()
        ]
        return TicTacToeCheckpoint(self._games, self._pairing.made, matches)

    def _seats_to_save(self) -> Iterable[Seat]:
        """Return only the seats that have a secret or a lasting match."""
        seats = {}
        for person in self.roster:
            if person.protected and (seat := self.seats.by_member.get(person.id)):
                seats[seat.id] = seat
        for match in self._lasting.values():
            for seat in self._players(match):
                seats[seat.id] = seat
        return seats.values()

    # Time

    @property
    def due(self) -> float:
        return self._due

    def _changed(self, now: float) -> None:
        """Make the room look at its view and its deadlines again soon."""
        if self._due > now + _VIEW_DELAY_S:
            self._due = now + _VIEW_DELAY_S

    def _followers_changed(self, now: float) -> None:
        self._shown = None
        self._changed(now)

    def _advance(self, now: float) -> None:
        for seat_id in self._away.passed(now):
            self._hold(self.seats.by_id[seat_id], now)
        for match in self._moves.passed(now):
            self._dismiss_slow_mover(match, now)

        waited_long = self._pairing.waiting is not None and now >= self._bot_due
        bot_is_free = len(self.seats.bots) < len(self.config.bots)
        if waited_long and bot_is_free:
            with suppress(RefusedError):  # the room may be full
                self._bring_bot(now)

        state = self.state()
        if state != self._shown:
            self._shown = state
            self._broadcast(MatchesFrame(state))

        bot_due = self._bot_due if now < self._bot_due else math.inf
        self._due = min(self._away.soonest, self._moves.soonest, bot_due)

    def _dismiss_slow_mover(self, match: Match, now: float) -> None:
        assert match.mover is not None
        seat = self.seats.by_id[match.mover]
        limit_s = self.rules.move_timeout_s
        hint = f"No move came for {limit_s:g} seconds (move_timeout_s), so the match is over."
        self._tell(seat, refusal("too_slow", hint))
        self._hold(seat, now)

    # Coming and going

    def _join(self, connection: ConnectionId, join: Join, now: float) -> None:
        seat = self.seats.find(connection, join, now)
        was_held = self.seats.is_held(seat)
        missed_ending = self._missed.pop(seat.id, None)
        self._seat(seat, connection, join, now)

        if match := self._pairing.match_of.get(seat.id):
            self._rejoin(seat, match, now)
        elif was_held and missed_ending and join.keep:
            self._tell(seat, missed_ending)
            self._tell(seat, OpponentLeft())
        else:
            self._enter(seat, now)

    def _rejoin(self, seat: Seat, match: Match, now: float) -> None:
        if seat.id in self._away:
            del self._away[seat.id]
            self._tell_of(match, self._players(match), now)
        else:
            # The seat has only moved to another connection, which the opponent need not know.
            self._tell_of(match, [seat], now)

    def _renamed(self, seat: Seat, now: float) -> None:
        self._changed(now)
        if match := self._pairing.match_of.get(seat.id):
            # A program would answer a second `match` with a second move, so an opponent who has
            # something to answer learns the name only with the next one.
            opponent_waits = match.mover == seat.id
            self._tell_of(match, self._players(match) if opponent_waits else [seat], now)
        elif self._pairing.waiting == seat.id:
            self._tell(seat, Waiting())

    def _drop(self, seat: Seat, now: float, blameless: bool) -> None:
        match = self._pairing.match_of.get(seat.id)
        is_lasting = match is not None and match.id in self._lasting
        if match and (seat.keep or (blameless and is_lasting)):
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
        if match := self._pairing.leave(seat.id):
            self._end_match(match, seat, now)

    def _end_match(self, match: Match, leaver: Seat, now: float) -> None:
        opponent = self.seats.by_id[match.opponent(leaver.id)]
        leaver_deadline = self._away.pop(leaver.id, None)
        opponent_deadline = self._away.pop(opponent.id, None)
        leaver_is_away = leaver_deadline is not None
        opponent_is_away = opponent_deadline is not None

        # Two who went at the same moment were both sent away by the server, so neither loses.
        both_sent_away = leaver_is_away and leaver_deadline == opponent_deadline
        nobody_played = opponent_is_away and match.board == EMPTY
        if match.turn and leaver.keep and not (both_sent_away or nobody_played):
            match.forfeit(leaver.id)
            self._score(match)
            self._tell_of(match, [opponent], now)

        self._moves.pop(match, None)
        if match.id in self._lasting:
            del self._lasting[match.id]
            self._save_within(0)

        if leaver_is_away:
            self._keep_ending_for(leaver, match)
        if opponent_is_away:
            self._keep_ending_for(opponent, match)
        self._tell(opponent, OpponentLeft())
        if opponent.join.bot or opponent_is_away:
            self.seats.hold(opponent, now)

    def _keep_ending_for(self, seat: Seat, match: Match) -> None:
        """Remember how the game ended, if it did, to tell this player when they come back."""
        if match.turn is None:
            self._missed[seat.id] = view_of(match, self.seats, match.mark(seat.id))

    def _enter(self, seat: Seat, now: float) -> None:
        """Give the player a match, or a place in the queue."""
        match = self._pairing.enter(seat.id)
        if match is None:
            self._bot_due = now + BOT_AFTER_S
            self._changed(now)
            self._tell(seat, Waiting())
            return
        x, o = self._players(match)
        if (x.keep or o.keep) and _can_come_back(x) and _can_come_back(o):
            self._lasting[match.id] = match
        self._carry_on(match, now)

    def _bring_bot(self, now: float) -> None:
        unused_number = self.seats.guests + 1
        self._join((HOUSE, unused_number), _BOT, now)

    # Playing

    def _play(self, seat: Seat, move: Move, now: float) -> None:
        match = self._pairing.match_of.get(seat.id)
        if isinstance(move, Click):
            self._click(seat, match, move.cell, now)
        elif isinstance(move, Again):
            self._again(seat, match, move.another, now)
        elif isinstance(move, AskForBot):
            self._ask_for_bot(seat, now)
        else:
            raise wrong_game(move, self.config.game)

    def _click(self, seat: Seat, match: Match | None, cell: int, now: float) -> None:
        if match is None:
            raise _illegal_click(cell, "you have no opponent yet. Wait for a match")
        if match.turn is None:
            raise _illegal_click(cell, 'this game is over. Send "again" for a rematch')
        if match.mover != seat.id:
            raise _illegal_click(cell, "it is your opponent's turn. Wait for yours")
        if match.board[cell] != FREE:
            free = [str(number) for number, mark in enumerate(match.board) if mark == FREE]
            raise _illegal_click(cell, f"that cell is taken. These are free: {', '.join(free)}")
        match.click(cell)
        self._carry_on(match, now)

    def _again(self, seat: Seat, match: Match | None, another: bool, now: float) -> None:
        if match is None:
            self._enter(seat, now)
            return
        if match.turn:
            raise RefusedError("illegal_move", '"again" came, but this game is not over yet.')

        opponent = match.opponent(seat.id)
        if opponent in self._away:
            self._hold(self.seats.by_id[opponent], now)
            self._enter(seat, now)
        elif another:
            self._withdraw(seat, now)
            self._enter(seat, now)
        elif seat.id not in match.rematch:
            match.ask_again(seat.id)
            if opponent in self.seats.bots:
                match.ask_again(opponent)
            self._carry_on(match, now)

    def _ask_for_bot(self, seat: Seat, now: float) -> None:
        if self._pairing.waiting != seat.id:
            raise RefusedError(
                "illegal_move", '"bot" came, but only someone who is waiting can ask for it.'
            )
        self._bring_bot(now)

    def _carry_on(self, match: Match, now: float) -> None:
        """Follow up a change to a match: time or score it, tell its players, let its bot move."""
        self._changed(now)
        if match.turn:
            self._moves.restart(match, now)
        elif match in self._moves:  # the game has only just ended
            del self._moves[match]
            self._score(match)
        if match.id in self._lasting:
            self._save_within(0)
        self._tell_of(match, self._players(match), now)
        if match.mover in self.seats.bots:
            match.click(best_cell(match.board))
            self._carry_on(match, now)

    def _tell_of(self, match: Match, seats: Iterable[Seat], now: float) -> None:
        for seat in seats:
            view = view_of(match, self.seats, match.mark(seat.id))
            if self._away:
                deadline = self._away.get(match.opponent(seat.id))
                if deadline is not None:
                    view = replace(view, away_s=round(deadline - now))
            self._tell(seat, view)

    def _score(self, match: Match) -> None:
        for seat in self._players(match):
            if match.winner == match.mark(seat.id) and not seat.join.anonymous:
                self._crown(seat)
        self._games += 1
        room = self.config.name
        if self.config.generation:  # an earlier room of this name also counted its games from 1
            room += f".{self.config.generation}"
        placings = placings_of(match, self.seats)
        self._record(Result(f"{room}-{self._games}", tuple(placings.values())), list(placings))

    def _players(self, match: Match) -> tuple[Seat, Seat]:
        return self.seats.by_id[match.x], self.seats.by_id[match.o]


def _can_come_back(seat: Seat) -> bool:
    """Say whether a player could return to a match. A person with no name could not."""
    return seat.join.bot is not None or not seat.join.anonymous


def _illegal_click(cell: int, problem: str) -> RefusedError:
    return RefusedError("illegal_move", f"A click on cell {cell} came, but {problem}.")
