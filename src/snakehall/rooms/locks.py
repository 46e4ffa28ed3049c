"""Seats' secrets: kept as salted hashes, with a limit on wrong guesses."""

import hmac
import secrets

from .names import name_key

MAX_GUESSES = 5
GUESS_WINDOW_S = 10
_MAX_GUESSERS = 4096
_SALT_BYTES = 16


def hash_secret(name: str, secret: str) -> str:
    """What a gateway passes on in a secret's place, so that the secret itself goes no further."""
    return hmac.new(name_key(name[:256]).encode(), secret.encode(), "sha256").hexdigest()


def make_lock(secret: str, salt: bytes | None = None) -> bytes:
    salt = salt or secrets.token_bytes(_SALT_BYTES)
    return salt + hmac.digest(salt, secret.encode(), "sha256")


def opens(lock: bytes, secret: str) -> bool:
    return hmac.compare_digest(lock, make_lock(secret, lock[:_SALT_BYTES]))


class Guesses:
    """Counted per seat and address, so that a guesser cannot lock out an owner elsewhere."""

    def __init__(self) -> None:
        self._wrong: dict[tuple[int, str], list[float]] = {}

    def exhausted(self, seat: int, address: str, now: float) -> bool:
        times = self._wrong.get((seat, address), [])
        return len(times) == MAX_GUESSES and now - times[0] < GUESS_WINDOW_S

    def count(self, seat: int, address: str, now: float) -> None:
        times = self._wrong.pop((seat, address), [])
        self._wrong[seat, address] = [*times, now][-MAX_GUESSES:]
        if len(self._wrong) > _MAX_GUESSERS:
            del self._wrong[next(iter(self._wrong))]
