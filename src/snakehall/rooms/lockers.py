"""Who may open which locker. The code in it is the store's business, and no room ever sees it."""

import secrets

from ..quoting import quote
from .checkpoints import SavedSeat
from .commands import Join
from .locks import make_lock
from .notices import RefusedError
from .seat import Seat
from .seats import Seats

MAX_LOCKERS = 500  # in one room
_ID_BYTES = 8


class NoLockerError(Exception):
    """The room has as many lockers as it may."""


def sign_in(seats: Seats, name: str, join: Join, now: float) -> Seat | SavedSeat | None:
    """Return the owner of a name if the join has its secret, or None if the name is free."""
    owner = seats.look_up(name, now)
    if owner is None:
        return None
    if not owner.lock:
        raise RefusedError(
            "wrong_secret",
            f"The name {quote(owner.name)} has no secret, so code under it would not be private. "
            "If it is yours, ask the host for a secret. If not, pick another name.",
        )
    if not seats.unlocks(owner, join, now):
        raise RefusedError(
            "wrong_secret",
            f"The name {quote(owner.name)} has another secret. If it is yours, check the secret or "
            "ask the host for a new one. If not, pick another name.",
        )
    return owner


def give_locker(seats: Seats, name: str, join: Join) -> None:
    """Give a locker to someone who has signed in, and the name too if it is free."""
    assert join.secret
    if sum(bool(owner.locker) for owner in seats.owners()) >= MAX_LOCKERS:
        raise NoLockerError
    owner = seats.owner_of(name)
    if owner is None:
        seats.kept.keeping.check(name)
        owner = SavedSeat(0, name, None, crowns=0, country=None, address=join.address)
    seats.amend(owner, owner.lock or make_lock(join.secret), secrets.token_hex(_ID_BYTES))
