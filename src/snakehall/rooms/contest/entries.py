"""Who may enter a contest, whose name it keeps, and who makes way when it is full.

A name and its record end together. While a name has a record it is kept as it was made: with its
secret, or open to anyone. So nobody can take over a protected record, or lock an open one.
"""

from collections.abc import Callable, Collection, Mapping

from ...names import name_key
from ...quoting import quote
from ..checkpoints import SavedSeat
from ..forgetting import least_deserving
from ..kept_names import Keeping
from ..names import check_is_distinct
from ..notices import RefusedError
from ..renaming import has_record
from ..seat import Seat
from ..seats import Seats
from .final import Final
from .games import Games
from .ladder import Ladder
from .live_game import Entrant

_FIRST_MOVE_WITHIN_S = 3  # a new name that takes longer is not playing


class Entries(Keeping):
    def __init__(
        self,
        seats: Seats,
        ladder: Ladder,
        games: Games,
        bots: Collection[str],
        current_final: Callable[[], Final | None],
        end_careers: Callable[[Collection[str]], None],
    ) -> None:
        self.are_open = True
        self._seats = seats
        self._ladder = ladder
        self._games = games
        self._bots = bots
        self._current_final = current_final
        self._end_careers = end_careers

    def check(self, name: str) -> None:
        """Raise RefusedError unless this name may enter."""
        if name_key(name) in self._bots:
            raise RefusedError("name_taken", f"{quote(name)} is a house bot. Pick another name.")
        if self._is_known(name):
            return
        check_is_distinct(name, self._bots)
        if not self.are_open:
            raise RefusedError("at_capacity", "The host has closed this contest to new names.")

    def check_new_name(self, name: str) -> None:
        """Raise RefusedError unless an entrant may be renamed to this, which no seat has."""
        key = name_key(name)
        self.check(name)
        if key in self._ladder.careers or self._games.has_entrant(key):
            raise has_record(name, "is on the ladder")
        final = self._current_final()
        if final and final.has_seeded(key):
            raise has_record(name, "is in the final")

    def seat_to_give_up(
        self, name: str | None, entrants: Collection[Entrant], now: float
    ) -> Seat | None:
        """Choose who makes way for this name: someone who is not playing, or anyone for a finalist.

        A finalist never does.
        """
        if not self._may_enter(name):
            return None
        others = [entrant for entrant in entrants if not self._is_finalist(entrant.key)]
        seats = [entrant.seat for entrant in others if self._is_idle(entrant, now)]
        if not seats and name is not None and self._is_finalist(name_key(name)):
            seats = [entrant.seat for entrant in others]
        if not seats:
            return None
        return least_deserving(seats, merit=self._claim_to_stay)

    def is_entrant(self, name: str) -> bool:
        key = name_key(name)
        return key not in self._bots and (key in self._ladder.careers or self._is_known(name))

    def wants(self, seat: SavedSeat) -> bool:
        return seat.lock is not None or self._has_record(name_key(seat.name))

    def expendable(self, kept: Mapping[str, SavedSeat]) -> list[SavedSeat]:
        no_code = {key: seat for key, seat in kept.items() if not seat.locker}
        no_record = [seat for key, seat in no_code.items() if not self._has_record(key)]
        return no_record or [seat for key, seat in no_code.items() if not self._is_finalist(key)]

    def forget(self, key: str) -> None:
        if key not in self._bots:
            self._end_careers([key])

    def _may_enter(self, name: str | None) -> bool:
        if name is None:
            return self.are_open
        try:
            self.check(name)
        except RefusedError:
            return False
        return True

    def _is_known(self, name: str) -> bool:
        return self._seats.owner_of(name) is not None or self._has_record(name_key(name))

    def _is_finalist(self, key: str) -> bool:
        final = self._current_final()
        return final is not None and final.is_still_in(key)

    def _has_record(self, key: str) -> bool:
        return self._ladder.has_played(key) or self._is_finalist(key) or self._games.counts_for(key)

    def _is_idle(self, entrant: Entrant, now: float) -> bool:
        if entrant.sitting_out:
            return True
        if entrant.has_moved or self._ladder.has_played(entrant.key):
            return False
        return now - entrant.seat.taken_at > _FIRST_MOVE_WITHIN_S

    def _claim_to_stay(self, seat: Seat) -> tuple[float, ...]:
        return self._ladder.has_played(name_key(seat.name)), seat.taken_at
