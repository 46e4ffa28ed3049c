"""Which names are the same name.

Nobody should be able to pass for someone else by adding a character that cannot be seen. So such
characters are dropped, except where they change how their neighbours are drawn: in emoji, in
flags, and in Indic and Arabic scripts.
"""

import re
import unicodedata

# Unicode's Default_Ignorable_Code_Point, and the annotation marks, which are drawn as nothing too.
_INVISIBLE = re.compile(
    r"[\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e"
    r"\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb\U0001bca0-\U0001bca3"
    r"\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
_BLANKS = re.compile(r"[\s\u2800]+")  # U+2800 is braille with no dots
_JOINER = "\u200d"
_NON_JOINER = "\u200c"
_AS_EMOJI = "\ufe0f"
_KEYCAP = "\u20e3"
_FLAG_OF_A_REGION = re.compile(r"\U0001f3f4[\U000e0030-\U000e007a]{3,7}\U000e007f")
_VIRAMA = 9  # the combining class of the mark that joins Indic consonants
_ARABIC_LETTER = "AL"  # a bidirectional class
_SYMBOLS = ("So", "Sk", "Sm")  # the categories that the parts of an emoji have


def plain_name(name: str) -> str:
    """Return the name without what cannot be seen. All-time crowns are listed under this."""
    if name.isascii():
        return name.strip()

    def keep_or_drop(invisible: re.Match[str]) -> str:
        return invisible[0] if _has_an_effect(name, invisible.start()) else ""

    visible = _INVISIBLE.sub(keep_or_drop, name)
    return unicodedata.normalize("NFC", visible.strip())


def name_key(name: str) -> str:
    """Return a key that is the same for names that differ only in blanks or what is invisible."""
    if name.isascii() and name.isprintable():  # a join asks many times, and most names are so
        return " ".join(name.split())
    plain = plain_name(name).replace(_AS_EMOJI, "")
    return _BLANKS.sub(" ", plain).strip()


def _has_an_effect(name: str, index: int) -> bool:
    """Say whether the invisible character at this index changes how its neighbours are drawn."""
    mark = name[index]
    before = name[:index].removesuffix(_AS_EMOJI)[-1:]
    after = name[index + 1 : index + 2]
    if not before:
        return False
    if mark == _AS_EMOJI:
        return after == _KEYCAP or not before.isascii()
    if mark in (_JOINER, _NON_JOINER):
        return _joiner_has_an_effect(mark, before, after)
    return any(flag.start() < index < flag.end() for flag in _FLAG_OF_A_REGION.finditer(name))


def _joiner_has_an_effect(mark: str, before: str, after: str) -> bool:
    if unicodedata.combining(before) == _VIRAMA:
        return True
    if not after or before.isascii() or after.isascii():
        return False
    neighbours = before, after
    if mark == _NON_JOINER:
        return all(unicodedata.bidirectional(each) == _ARABIC_LETTER for each in neighbours)
    return all(unicodedata.category(each) in _SYMBOLS for each in neighbours)


def bare_letters(name: str) -> str:
    """Return a name as someone may type it from hearing it: with no capitals and no accents."""
    parts = unicodedata.normalize("NFKD", name_key(name).casefold())
    return "".join(each for each in parts if not unicodedata.combining(each))
