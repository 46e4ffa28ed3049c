"""When a seat may take a new name, and how a join finds a seat that has taken one.

A seat takes all that it has along. So the new name must have nothing of its own, or the two would
be mixed, and the seat could carry off what someone else has won.
"""

from collections import deque
from itertools import chain

from msgspec.structs import replace

from ..names import name_key
from ..quoting import quote
from .all_time import AllTimeCrowns
from .commands import Join, Rename
from .locks import opens
from .look_alikes import find_look_alike
from .names import check_is_distinct, check_name, removed_by_host
from .notices import RefusedError
from .seat import Seat
from .seats import Seats

# Each rename is saved at once, so only so many are allowed within a window.
RENAME_WINDOW_S = 10
MAX_RENAMES_PER_ADDRESS = 10
_MAX_RENAMES_PER_ROOM = 50


def check_rename(seat: Seat, rename: Rename) -> None:
    """Raise RefusedError unless the rename has the seat's secret, and its name is allowed."""
    if seat.lock is None:
        raise RefusedError(
            "wrong_secret",
            f"{quote(seat.name)} was made without a secret, so it cannot be renamed.",
        )
    if not any(opens(seat.lock, proof) for proof in rename.proofs):
        raise RefusedError(
            "wrong_secret", "This rename came before the join was answered. Send it again."
        )
    check_name(rename.name)


def check_is_unused(name: str, seat: Seat, seats: Seats, all_time: AllTimeCrowns) -> None:
    """Raise RefusedError if a name is removed, is someone else's, or has won crowns here."""
    key = name_key(name)
    if key in seats.removed or find_look_alike(key, seats.removed):
        raise removed_by_host()
    if seats.owner_of(name):
        raise RefusedError("name_taken", f"{quote(name)} is taken. Pick another name.")
    # A name may look like the seat's own, since that may be the very slip that is being mended.
    own_key = name_key(seat.name)
    keys_in_use = chain(seats.keys(), seats.kept.keys())
    check_is_distinct(name, (other for other in keys_in_use if other != own_key))
    if all_time.lists(name):
        raise has_record(name, "has won crowns here before")


def follow_rename(seats: Seats, join: Join, now: float) -> Join:
    """Return the join under its seat's new name, if the rename that it tells of was made."""
    rename = join.renaming
    if rename is None or join.name is None:
        return join
    check_name(join.name)
    try:
        check_name(rename.name)
    except RefusedError:
        return join
    old_owner = seats.owner_of(join.name)
    if old_owner and seats.unlocks(old_owner, join, now):
        return join
    renamed = replace(join, name=rename.name, secret=rename.secret)
    new_owner = seats.owner_of(rename.name)
    return renamed if new_owner and seats.unlocks(new_owner, renamed, now) else join


def has_record(name: str, record: str) -> RefusedError:
    """Return the refusal of a name that is in some record. `record` says which, as a predicate."""
    return RefusedError("name_taken", f"{quote(name)} {record}. Pick another name.")


class RenameLimit:
    def __init__(self) -> None:
        self._recent: deque[tuple[float, str]] = deque()  # each one's time and address

    def count(self, address: str, now: float) -> None:
        """Count a rename, or raise RefusedError if there have been too many."""
        recent = self._recent
        while recent and now - recent[0][0] >= RENAME_WINDOW_S:
            recent.popleft()
        from_here = sum(other == address for _, other in recent)
        if from_here >= MAX_RENAMES_PER_ADDRESS or len(recent) >= _MAX_RENAMES_PER_ROOM:
            raise RefusedError(
                "at_capacity",
                f"Too many names have just been changed. Try again in {RENAME_WINDOW_S} seconds.",
            )
        recent.append((now, address))
