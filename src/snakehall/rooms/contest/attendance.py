"""Whom a contest waits for, and who makes way when it is full.

A member and her record end together. While she has a record her name stays hers, as it was made:
with its secret, or open to anyone. So nobody can take over a protected record, or lock an open one.
"""

from collections.abc import Collection
from dataclasses import dataclass

from ..checkpoints import SavedSeat
from ..forgetting import least_deserving
from ..seat import Seat
from ..seats import Seats
from .final import Final
from .games import Games
from .ladder import Ladder
from .live_game import Entrant

_FIRST_MOVE_WITHIN_S = 3  # a new name that takes longer is not playing


@dataclass(frozen=True)
class Attendance:
    """These are questions about a contest at one moment. None of them changes it."""

    seats: Seats
    ladder: Ladder
    games: Games
    final: Final | None

    def has_record(self, member: str) -> bool:
        if self.ladder.has_played(member) or self.games.counts_for(member):
            return True
        return self._is_seeded(member)

    def expendable(self) -> list[SavedSeat]:
        """Return those of the absent who go first when there are too many."""
        candidates = [
            seat
            for member, seat in self.seats.absent.items()
            if not self._has_code(member) and not self._is_seeded(member)
        ]
        return [seat for seat in candidates if not self.has_record(seat.member)] or candidates

    def seat_to_give_up(
        self, member: str, entrants: Collection[Entrant], now: float
    ) -> Seat | None:
        """Choose who makes way for a member. A finalist never does.

        Someone who is not playing makes way for anyone. The newest name from the address with the
        most makes way for a finalist, or for someone who has played before.
        """
        others = [entrant for entrant in entrants if not self._is_finalist(entrant.member)]
        idle = [entrant.seat for entrant in others if self._is_idle(entrant, now)]
        if idle:
            return least_deserving(idle, merit=self._claim_to_stay)
        if not others or not (self._is_finalist(member) or self.ladder.has_played(member)):
            return None
        seats = {entrant.member: entrant.seat for entrant in others}
        oldest_first = [seats[each] for each in self.ladder.careers if each in seats]
        return least_deserving(oldest_first, merit=lambda seat: ())

    def _has_code(self, member: str) -> bool:
        person = self.seats.roster.get(member)
        return person is not None and bool(person.locker)

    def _is_seeded(self, member: str) -> bool:
        return self.final is not None and member in self.final.bracket.seeds

    def _is_finalist(self, member: str) -> bool:
        return self.final is not None and self.final.is_still_in(member)

    def _is_idle(self, entrant: Entrant, now: float) -> bool:
        if entrant.sitting_out:
            return True
        if entrant.has_moved or self.ladder.has_played(entrant.member):
            return False
        return now - entrant.seat.taken_at > _FIRST_MOVE_WITHIN_S

    def _claim_to_stay(self, seat: Seat) -> tuple[float, ...]:
        return self.ladder.has_played(seat.member), seat.taken_at
