"""The seed of a whole event, and what comes from it: each game's seed, and each brain's luck.

A game's seed is short, and whoever has it can play the game ahead. So no brain is given it, nor
anything from which it could be worked out. A brain's luck is a keyed hash of the event's seed.
"""

import hmac
import random
import re
import secrets
import string

from ..mistakes import MistakeError
from ..wording.quoting import quote

Seed = int | str

_LETTERS = 20  # which is 94 bits; a spreadsheet would round so many digits
_SHORTEST_SECRET = 15


def choose_seed(typed: str | None) -> Seed:
    """Read a `--seed`. If there is none, make one that is too long to search for."""
    if typed is None:
        return "".join(secrets.choice(string.ascii_lowercase) for _ in range(_LETTERS))
    if re.fullmatch(r"-?[0-9]{1,100}", typed):
        return int(typed)
    if not re.fullmatch(r"[A-Za-z0-9]{1,100}", typed):
        raise MistakeError(f"A seed is up to 100 letters and digits, and not {quote(typed)}.")
    return typed


def could_be_guessed(seed: Seed) -> bool:
    return len(str(seed)) < _SHORTEST_SECRET


def game_seed(seed: Seed, game: str) -> int:
    """Return the seed of one of an event's games. The first has the event's, as `solo` would."""
    if game == "1" and isinstance(seed, int):
        return seed % 2**31
    return random.Random(f"{seed}/{game}").getrandbits(31)


def luck(seed: Seed, game: str, place: int) -> int:
    """Return the seed of the brain in one starting place."""
    digest = hmac.digest(str(seed).encode(), f"{game}/{place}".encode(errors="replace"), "sha256")
    return int.from_bytes(digest[:8]) >> 1
