"""Bytes, from the ways that languages print them."""

import base64
import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Literal

from ..mistakes import MistakeError
from ..quoting import quote

Form = Literal["auto", "hex", "base64", "text"]

# Node's Buffer and Uint8Array, Python's bytearray, and an array in most languages.
_WRAPPED = re.compile(r"(?s)<Buffer\b(.*)>|(?:[\w\[\]]*(?:\(\d+\))? ?)[\[{](.*)[\]}]")
_PYTHON = re.compile(r"""(?s)(?:bytearray\()?(b'.*'|b".*")\)?""")


def read_pasted(text: str, form: Form) -> tuple[bytes, str]:
    """The bytes, and the name of the form that they were taken to be in."""
    readers: dict[str, Callable[[str], bytes]] = {
        "Python bytes": _python,
        "decimal": _decimal,
        "hex": _hex,
        "base64": _likely_base64 if form == "auto" else _base64,
    }
    if re.search(r"\.\.\. \d+ more (bytes?>|items?\s*\])\s*$", text):
        raise MistakeError('That is cut short. Print all of it, as with buffer.toString("hex").')
    for name, read in readers.items():
        if form in ("auto", name) and text.strip():
            with suppress(ValueError, SyntaxError):
                return read(text.strip()), name
    if form in ("auto", "text"):
        return text.encode(), "text"
    raise MistakeError(f"{quote(text)} is not {form}.")


def _python(text: str) -> bytes:
    if not (found := _PYTHON.fullmatch(text)) and not text.startswith("\\x"):
        raise ValueError
    escaped = found[1][2:-1] if found else re.sub(r"\s+(?=\\x)", "", text)
    with warnings.catch_warnings(action="ignore"):
        return escaped.encode("ascii").decode("unicode_escape").encode("latin-1")


def _words(text: str) -> tuple[list[str], bool]:
    """And whether they were in an array."""
    wrapped = _WRAPPED.fullmatch(text)
    inside = (wrapped[1] or wrapped[2] or "") if wrapped else text
    if not (words := inside.replace(",", " ").split()):
        raise ValueError
    return words, bool(wrapped and wrapped[2])


def _decimal(text: str) -> bytes:
    words, in_array = _words(text)
    if not all(re.fullmatch(r"0|-?[1-9][0-9]{0,2}", word) for word in words):
        raise ValueError
    if not in_array and (len(words) < 2 or all(len(word) <= 2 for word in words)):
        raise ValueError  # such as "82 10", which is hex
    return bytes(n + 256 * (-128 <= n < 0) for n in map(int, words))  # Java's are signed


def _hex(text: str) -> bytes:
    words, _ = _words(re.sub(r"(#|//).*", "", text).strip())
    words = [part for word in words for part in re.split(r"[:-]|(?<=.)(?=0[xX])", word)]
    if len(words) == 1 and len(words[0]) == 1:
        raise ValueError  # a letter, as temper's turns are
    digits = [re.sub(r"^(0[xX]|\\x)", "", word) for word in words]
    if not all(digits):
        raise ValueError
    return b"".join(bytes.fromhex(each.zfill(2)) for each in digits)


def _base64(text: str) -> bytes:
    packed = "".join(text.split()).rstrip("=")
    return base64.b64decode(packed + "=" * (-len(packed) % 4), b"-_", validate=True)


def _likely_base64(text: str) -> bytes:
    """Words such as "ping" are valid base64, but are never meant as it."""
    if re.fullmatch(r"[A-Z]?[a-z ]*|[A-Z]{1,5}", text):
        raise ValueError
    return _base64(text)
