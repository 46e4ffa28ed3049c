"""A match, as it is shown and as it is recorded."""

from msgspec import UNSET

from ...games.tictactoe.board import Mark
from ...games.tictactoe.pairing import Match
from ...results import Placing
from ..seats import Seats
from .messages import MatchState


def view_of(match: Match, seats: Seats, you: Mark | None = None) -> MatchState:
    """Return the match as the player with the mark `you` sees it, or else as a spectator does."""
    forfeited = match.winner is not None and match.line is None
    return MatchState(
        id=match.id,
        x=seats.by_id[match.x].name,
        o=seats.by_id[match.o].name,
        board=match.board,
        turn=match.turn,
        winner=match.winner,
        line=match.line,
        rematch=tuple(map(match.mark, match.rematch)) if match.rematch else (),
        you=you,
        bot=match.o in seats.bots,
        forfeit=True if forfeited else UNSET,
    )


def placings_of(match: Match, seats: Seats) -> dict[str, Placing]:
    """Return both members' placings, the winner's first. In a draw, both rank first."""
    players = (match.o, match.x) if match.winner == "o" else (match.x, match.o)
    placings = {}
    for player in players:
        won = match.winner == match.mark(player)
        lost = match.winner is not None and not won
        seat = seats.by_id[player]
        placings[seat.member] = Placing(
            rank=2 if lost else 1,
            name=seat.name,
            crowns=1 if won else 0,
            bot=player in seats.bots,
        )
    return placings
