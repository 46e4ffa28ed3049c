"""Seats' secrets: kept as salted hashes, with a limit on wrong guesses."""

import hmac
import secrets
import unicodedata

MAX_GUESSES = 5
GUESS_WINDOW_S = 10
_MAX_GUESSERS = 4096
_SALT_BYTES = 16


def hash_secret(name: str, secret: str) -> str:
    """What a gateway passes on in a secret's place, so that the secret itself goes no further."""
    # Stored locks depend on this key, so it cannot follow changes to `name_key`.
    key = unicodedata.normalize("NFC", name[:256].strip())
    return hmac.new(key.encode(), secret.encode(), "sha256").hexdigest()


def make_lock(secret: str, salt: bytes | None = None) -> bytes:
    salt = salt or secrets.token_bytes(_SALT_BYTES)
    return salt + hmac.digest(salt, secret.encode(), "sha256")


def opens(lock: bytes, secret: str) -> bool:
    return hmac.compare_digest(lock, make_lock(secret, lock[:_SALT_BYTES]))


class Guesses:
    """Counted per name and address, so that a guesser cannot lock out an owner elsewhere."""

    def __init__(self) -> None:
        self._wrong: dict[tuple[str, str], list[float]] = {}

    def exhausted(self, name: str, address: str, now: float) -> bool:
        times = self._wrong.get((name, address), [])
        return len(times) == MAX_GUESSES and now - times[0] < GUESS_WINDOW_S

    def count(self, name: str, address: str, now: float) -> None:
        times = self._wrong.pop((name, address), [])
        self._wrong[name, address] = [*times, now][-MAX_GUESSES:]
        if len(self._wrong) > _MAX_GUESSERS:
            del self._wrong[next(iter(self._wrong))]
