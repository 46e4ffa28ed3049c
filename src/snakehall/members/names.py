"""Which names are allowed."""

import re
import unicodedata
from collections.abc import Collection
from typing import get_args

from ..names import name_key
from ..rooms.config import BotName, SlowBotName
from ..rooms.notices import RefusedError
from ..rooms.seats import GUEST
from ..wording.quoting import quote
from .look_alikes import find_look_alike

MAX_LENGTH = 64
# Controls, direction overrides and isolates, and lone surrogates.
_FORBIDDEN = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MOST_COMPOSED = 4  # normalising makes one character out of at most this many
_LAST_NUMBER = re.compile(r"[0-9]+$")
_BOTS = (*get_args(BotName), *get_args(SlowBotName), "perfect")
_HOUSE_STEMS = (GUEST, *_BOTS, *(f"{bot}-bot" for bot in _BOTS))
_EXPECTATION = f"A name is 1 to {MAX_LENGTH} characters, without control characters."


def check_name(name: str) -> None:
    """Raise RefusedError unless this is allowed as a name."""
    if name.isascii() and name.isprintable() and name.strip() and len(name) <= MAX_LENGTH:
        return
    if not name.strip():
        raise RefusedError("empty_name", f"The name {quote(name)} is empty. {_EXPECTATION}")
    if _is_too_long(name):
        raise RefusedError("invalid_name", f"This name has {len(name)} characters. {_EXPECTATION}")
    if forbidden := _FORBIDDEN.search(name):
        held = _code_point(forbidden[0])
        raise RefusedError("invalid_name", f"The name {quote(name)} holds {held}. {_EXPECTATION}")
    if not name_key(name):
        first = _code_point(name.strip()[0])
        raise RefusedError(
            "invalid_name",
            f"This name cannot be seen: it starts with {first}. Use letters, digits or emoji.",
        )


def check_is_distinct(name: str, keys_in_use: Collection[str]) -> None:
    """Raise RefusedError if a new name could pass for one of those in use."""
    if keys_in_use and (twin := find_look_alike(name_key(name), keys_in_use)):
        raise RefusedError(
            "name_taken",
            f"{quote(name)} is spelt with other characters than {quote(twin)}, but looks the same. "
            "Pick another name.",
        )


def check_is_not_removed(name: str, removed: Collection[str]) -> None:
    """Raise RefusedError if the host has removed this name, or one that it could pass for."""
    if not removed:
        return
    key = name_key(name)
    if key in removed or find_look_alike(key, removed):
        raise removed_by_host()


def house_names_like(name: str) -> list[str]:
    """Return the names that a room could give a house bot or a guest, with this name's number."""
    number = _LAST_NUMBER.search(name_key(name))
    return [f"{stem}-{number[0]}" for stem in _HOUSE_STEMS] if number else []


def _is_too_long(name: str) -> bool:
    # Normalising is quadratic in a run of accents, so a hopeless name is refused before that.
    if len(name) > _MOST_COMPOSED * MAX_LENGTH:
        return True
    return len(unicodedata.normalize("NFC", name)) > MAX_LENGTH


def _code_point(character: str) -> str:
    return f"U+{ord(character):04X}"


def removed_by_host() -> RefusedError:
    """Return the refusal of a name that the host has removed, or that looks like one."""
    return RefusedError("invalid_name", "The host has removed this name. Pick another.")
