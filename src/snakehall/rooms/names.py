"""Which names are allowed."""

import re
import unicodedata

from ..names import name_key
from ..quoting import quote
from .notices import RefusedError

MAX_LENGTH = 64
# Controls, direction overrides and isolates, and lone surrogates.
_FORBIDDEN = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def check_name(name: str) -> None:
    expectation = f"A name is 1 to {MAX_LENGTH} characters, without control characters."
    if not name.strip():
        raise RefusedError("empty_name", f"The name {quote(name)} is empty. {expectation}")
    # Normalising is quadratic in a run of accents, and composes at most four characters into one.
    if len(name) > 4 * MAX_LENGTH or len(unicodedata.normalize("NFC", name)) > MAX_LENGTH:
        raise RefusedError("invalid_name", f"This name has {len(name)} characters. {expectation}")
    if found := _FORBIDDEN.search(name):
        raise RefusedError(
            "invalid_name", f"The name {quote(name)} holds U+{ord(found[0]):04X}. {expectation}"
        )
    if not name_key(name):
        raise RefusedError(
            "invalid_name",
            f"This name cannot be seen: it starts with U+{ord(name.strip()[0]):04X}. Use letters, "
            "digits or emoji.",
        )
