"""Secrets, which are kept only as salted hashes."""

import hmac
import secrets
import unicodedata
from typing import Annotated

from msgspec import Meta

from ..rooms.commands import Proof

Secret = Annotated[str, Meta(max_length=1024, extra={"expected": "text, 1,024 characters at most"})]
Ticket = Annotated[str, Meta(max_length=64, extra={"expected": "text, 64 characters at most"})]

_SALT_BYTES = 16
_HASHED_NAME_LENGTH = 256  # the name has not been checked yet, and may be huge


def prove(name: str, secret: str, ticket: str = "") -> Proof:
    """Return what a gateway passes on in a secret's place."""
    # Stored locks depend on this key, so it cannot follow changes to how names are compared.
    old_key = unicodedata.normalize("NFC", name[:_HASHED_NAME_LENGTH].strip())
    old_digest = hmac.new(old_key.encode(), secret.encode(), "sha256").hexdigest()
    return Proof(digest_of(secret), old_digest, ticket)


def digest_of(secret: str) -> str:
    return hmac.digest(b"snakehall", secret.encode(), "sha256").hex()


def make_lock(digest: str, salt: bytes | None = None) -> bytes:
    """Return a salt followed by the digest's salted hash. The salt is new unless one is given."""
    if salt is None:
        salt = secrets.token_bytes(_SALT_BYTES)
    return salt + hmac.digest(salt, digest.encode(), "sha256")


def opens(lock: bytes, digest: str) -> bool:
    return hmac.compare_digest(lock, make_lock(digest, lock[:_SALT_BYTES]))


def ticket_for(lock: bytes) -> str:
    """Return what shows that its bearer has opened this lock before.

    It is the salt, which nobody can guess, and which opens nothing without the secret.
    """
    return lock[:_SALT_BYTES].hex()
