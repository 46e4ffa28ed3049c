"""Names that pass for each other, such as `ana` and the same word with a Cyrillic letter in it."""

import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import filterfalse

_DIRECTION_MARK = "\u200e"  # the table has one on each side of a right-to-left letter


def find_look_alike(key: str, others: Iterable[str]) -> str | None:
    """Return the first of the other keys that looks like this one.

    Two names in plain ASCII never count, since `Amie` and `Arnie` may well be classmates.
    """
    if key.isascii():
        others = filterfalse(str.isascii, others)
    return next((other for other in others if _skeleton(other) == _skeleton(key)), None)


@lru_cache(maxsize=16_384)
def _skeleton(key: str) -> str:
    """Return what Unicode's report 39 calls the skeleton, which look-alikes share."""
    letters = unicodedata.normalize("NFD", key)
    return unicodedata.normalize("NFD", letters.translate(_prototypes()))


@cache
def _prototypes() -> dict[int, str]:
    """Map each confusable character to the one text that stands for all that look like it."""
    # The table is large, and most rooms never see a name that needs it.
    from confusable_homoglyphs.confusables import confusables_data

    # A prototype lists all its look-alikes, and each of those lists only the prototype.
    def standing(text: str) -> tuple[int, int, str]:
        return len(confusables_data[text]), len(text.strip(_DIRECTION_MARK)), text

    prototypes = {}
    for text, look_alikes in confusables_data.items():
        character = text.strip(_DIRECTION_MARK)
        if len(character) == 1:
            prototype = max(text, look_alikes[0]["c"], key=standing)
            prototypes[ord(character)] = prototype.strip(_DIRECTION_MARK)
    return prototypes
