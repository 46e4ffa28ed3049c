"""The secret of each name that is played under on this computer.

Every starter has its own copy of this, and they must all agree, so that a name follows its owner
from one language to another.
"""

import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from .link import ConnectError

_SECRET_BYTES = 6  # twelve digits can be copied by hand, and the server limits guesses
_MOST_LETTERS = 32


class Claim(NamedTuple):
    """A name, and the secret that it is joined with."""

    name: str
    secret: str | None
    news: str = ""  # what its owner should be told about the secret


def claim_name(name: str, given_secret: str | None) -> Claim:
    """Claim a name with the secret that was given, or else with the one that is kept for it."""
    if given_secret:
        return Claim(name, given_secret)
    path = secret_path(name)
    try:
        secret = _read_or_make(path)
    except (OSError, UnicodeError) as error:
        danger = "Anyone may take this name, unless you give --secret."
        return Claim(name, None, f"Cannot keep a secret in {path} ({error}).\n{danger}")
    return Claim(name, secret, f"The secret of {name} is kept in {path}")


@contextmanager
def advising_on_wrong_secret(name: str) -> Iterator[None]:
    """Add to the server's refusal of a secret what can be done about it on this computer."""
    try:
        yield
    except ConnectError as error:
        if error.code != "wrong_secret":
            raise
        advised = ConnectError(
            f"{error}\nIf the name is yours, give its secret with --secret, "
            f"or save that secret in {secret_path(name)}"
        )
        advised.code = error.code
        raise advised from None


def secret_path(name: str) -> Path:
    """Return a path that any disk allows. Its number tells `Ana` from `ana`.

    The number is a checksum that takes one line in any language. Two names that came to the same
    path would only share a secret.
    """
    usual_folder = os.path.expanduser("~/.snakehall/secrets")
    folder = os.environ.get("SNAKEHALL_SECRETS_DIR") or usual_folder
    number = 0
    for byte in name.encode(errors="replace"):
        number = (number * 257 + byte) % 1_000_000_007
    letters = re.sub(r"[^A-Za-z0-9-]", "", name)[:_MOST_LETTERS]
    return Path(folder, f"{letters}_{number}.txt")


def _read_or_make(path: Path) -> str:
    """Return the secret in a file, after making one if need be."""
    secret = path.read_text("utf-8").strip() if path.exists() else ""
    if not secret:
        secret = secrets.token_hex(_SECRET_BYTES)
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600)
        path.write_text(f"{secret}\n")
    return secret
