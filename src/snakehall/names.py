"""Which names are the same name."""

import re
import unicodedata

# Unicode's Default_Ignorable_Code_Point, and the annotation marks, which are drawn as nothing too.
_INVISIBLE = re.compile(
    r"[\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e"
    r"\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb\U0001bca0-\U0001bca3"
    r"\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
_BLANKS = re.compile(r"[\s\u2800]+")  # U+2800 is braille with no dots
_JOINER, _NON_JOINER, _AS_EMOJI = "\u200d", "\u200c", "\ufe0f"
_FLAG_OF_A_REGION = re.compile(r"\U0001f3f4[\U000e0030-\U000e007a]{3,7}\U000e007f")
_VIRAMA = 9  # a combining class


def plain_name(name: str) -> str:
    """Without what cannot be seen. All-time crowns are listed under it."""
    if name.isascii():
        return name.strip()
    seen = _INVISIBLE.sub(lambda found: found[0] * _has_an_effect(name, found.start()), name)
    return unicodedata.normalize("NFC", seen.strip())


def name_key(name: str) -> str:
    """Names that look alike but for blanks and invisible characters have one key."""
    return _BLANKS.sub(" ", plain_name(name).replace(_AS_EMOJI, "")).strip()


def _has_an_effect(name: str, at: int) -> bool:
    """Whether an invisible character changes how its neighbours are drawn."""
    mark, before, after = name[at], name[:at].removesuffix(_AS_EMOJI)[-1:], name[at + 1 : at + 2]
    if not before:
        return False
    if mark == _AS_EMOJI:
        return after == "\u20e3" or not before.isascii()  # the first is a keycap
    if mark not in (_JOINER, _NON_JOINER):
        return any(flag.start() < at < flag.end() for flag in _FLAG_OF_A_REGION.finditer(name))
    if unicodedata.combining(before) == _VIRAMA:
        return True
    if not after or before.isascii() or after.isascii():
        return False
    if mark == _NON_JOINER:
        return all(unicodedata.bidirectional(each) == "AL" for each in (before, after))
    return all(unicodedata.category(each) in ("So", "Sk", "Sm") for each in (before, after))
