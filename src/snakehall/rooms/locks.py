"""Seats' secrets: kept as salted hashes, with a limit on wrong guesses."""

import hmac
import secrets
import unicodedata

MAX_GUESSES = 5
GUESS_WINDOW_S = 10
_MAX_GUESSERS = 4096
_SALT_BYTES = 16
_HASHED_NAME_LENGTH = 256  # the name has not been checked yet, and may be huge


def hash_secret(name: str, secret: str) -> str:
    """Return what a gateway passes on in a secret's place, so that the secret goes no further."""
    # Stored locks depend on this key, so it cannot follow changes to `name_key`.
    key = unicodedata.normalize("NFC", name[:_HASHED_NAME_LENGTH].strip())
    return hmac.new(key.encode(), secret.encode(), "sha256").hexdigest()


def make_lock(secret: str, salt: bytes | None = None) -> bytes:
    """Return a salt followed by the secret's salted hash. The salt is new unless one is given."""
    if salt is None:
        salt = secrets.token_bytes(_SALT_BYTES)
    return salt + hmac.digest(salt, secret.encode(), "sha256")


def opens(lock: bytes, secret: str) -> bool:
    return hmac.compare_digest(lock, make_lock(secret, lock[:_SALT_BYTES]))


class Guesses:
    """Counts wrong secrets per name and address, so that a guesser cannot lock an owner out."""

    def __init__(self) -> None:
        # The times of each guesser's latest wrong guesses. The latest guesser is last.
        self._wrong: dict[tuple[str, str], list[float]] = {}

    def exhausted(self, name: str, address: str, now: float) -> bool:
        times = self._wrong.get((name, address), [])
        return len(times) == MAX_GUESSES and now - times[0] < GUESS_WINDOW_S

    def count(self, name: str, address: str, now: float) -> None:
        times = self._wrong.pop((name, address), [])
        times.append(now)
        self._wrong[name, address] = times[-MAX_GUESSES:]
        if len(self._wrong) > _MAX_GUESSERS:
            quietest = next(iter(self._wrong))
            del self._wrong[quietest]
