"""A match, as it is shown and as it is recorded."""

from msgspec import UNSET

from ...games.tictactoe.board import Mark
from ...games.tictactoe.pairing import Match
from ...results import Placing
from ..seats import Seats
from .messages import MatchState


def view_of(match: Match, seats: Seats, you: Mark | None = None) -> MatchState:
    return MatchState(
        match.id,
        seats.by_id[match.x].name,
        seats.by_id[match.o].name,
        match.board,
        match.turn,
        match.winner,
        match.line,
        tuple(map(match.mark, match.rematch)) if match.rematch else (),
        you,
        match.o in seats.bots,
        forfeit=True if match.winner and not match.line else UNSET,
    )


def placings_of(match: Match, seats: Seats) -> tuple[Placing, ...]:
    placings = []
    for id in (match.o, match.x) if match.winner == "o" else (match.x, match.o):
        won = match.winner == match.mark(id)
        rank = 1 if won or not match.winner else 2
        placings.append(Placing(rank, seats.by_id[id].name, int(won), bot=id in seats.bots))
    return tuple(placings)
