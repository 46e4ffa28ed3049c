"""Reading bytes that someone has pasted, in any of the ways that languages print them.

Each form has a reader, which raises ValueError for text that is not in that form. To guess the
form, they are tried from the most distinctive to the least, and what is left is plain text.
"""

import base64
import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Literal

from ..mistakes import MistakeError
from ..wording.quoting import quote

Form = Literal["auto", "hex", "base64", "text"]

# Node's Buffer, or an array in most languages, perhaps after its type, as in Uint8Array(2) [1, 2].
_WRAPPED = re.compile(
    r"(?s)<Buffer\b(?P<buffer>.*)>"
    r"|(?:[\w\[\]]*(?:\(\d+\))? ?)[\[{](?P<array>.*)[\]}]"
)
# Python's bytes or bytearray.
_PYTHON = re.compile(r"""(?s)(?:bytearray\()?(b'.*'|b".*")\)?""")
# How Node ends a Buffer or an array that is too long to print.
_CUT_SHORT = re.compile(r"\.\.\. \d+ more (bytes?>|items?\s*\])\s*$")
_DECIMAL = re.compile(r"0|-?[1-9][0-9]{0,2}")
_COMMENT = re.compile(r"(#|//).*")
# Hex bytes may be joined as in 82:a4, 82-a4 or 0x820xa4.
_HEX_JOINT = re.compile(r"[:-]|(?<=.)(?=0[xX])")
_HEX_PREFIX = re.compile(r"^(0[xX]|\\x)")
# A word may end in a number, as Click4 does. Capitals with AA in them are base64's zeros.
_ORDINARY_WORD = re.compile(r"/?([A-Z]?[a-z]*|(?!.*AA)[A-Z]+)[0-9]{0,2}")


def read_pasted(text: str, form: Form) -> tuple[bytes, str]:
    """Return the bytes that the text shows, and the name of the form that it was taken to be in."""
    if _CUT_SHORT.search(text):
        raise MistakeError('That is cut short. Print all of it, as with buffer.toString("hex").')
    readers: dict[str, Callable[[str], bytes]] = {
        "Python bytes": _read_python,
        "decimal": _read_decimal,
        "hex": _read_hex,
        "base64": _read_likely_base64 if form == "auto" else _read_base64,
    }
    stripped = text.strip()
    for name, read in readers.items():
        if stripped and form in ("auto", name):
            with suppress(ValueError, SyntaxError):
                return read(stripped), name
    if form in ("auto", "text"):
        return text.encode(), "text"
    raise MistakeError(f"{quote(text)} is not {form}.")


def _read_python(text: str) -> bytes:
    literal = _PYTHON.fullmatch(text)
    if literal:
        escaped = literal[1][2:-1]  # what is between the quotes
    elif text.startswith("\\x"):
        escaped = re.sub(r"\s+(?=\\x)", "", text)
    else:
        raise ValueError("it is neither a bytes literal nor a run of escapes")
    # An unknown escape is kept as it is, and needs no warning.
    with warnings.catch_warnings(action="ignore"):
        return escaped.encode("ascii").decode("unicode_escape").encode("latin-1")


def _split_words(text: str) -> tuple[list[str], bool]:
    """Return the words of a list, and whether they were in the brackets of an array."""
    in_array = False
    wrapped = _WRAPPED.fullmatch(text)
    if wrapped:
        in_array = wrapped["array"] is not None
        text = wrapped["array"] if in_array else wrapped["buffer"]
    words = text.replace(",", " ").split()
    if not words:
        raise ValueError("it is empty")
    return words, in_array


def _read_decimal(text: str) -> bytes:
    words, in_array = _split_words(text)
    if not all(_DECIMAL.fullmatch(word) for word in words):
        raise ValueError("a word is not a small number")
    could_be_hex = len(words) == 1 or all(len(word) <= 2 for word in words)
    if could_be_hex and not in_array:
        raise ValueError('bare numbers such as "82 10" are more likely hex')
    return bytes(_unsigned(int(word)) for word in words)


def _unsigned(byte: int) -> int:
    """Convert a signed byte, such as Java prints. Any other number is returned as it is."""
    return byte + 256 if -128 <= byte < 0 else byte


def _read_hex(text: str) -> bytes:
    words, _ = _split_words(_COMMENT.sub("", text).strip())
    groups = []
    for word in words:
        groups += _HEX_JOINT.split(word)
    if len(groups) == 1 and len(groups[0]) == 1:
        raise ValueError("a single letter is more likely one of temper's turns")

    data = bytearray()
    for group in groups:
        digits = _HEX_PREFIX.sub("", group)
        if not digits:
            raise ValueError("a group has no digits")
        data += bytes.fromhex(digits.zfill(2))
    return bytes(data)


def _read_base64(text: str) -> bytes:
    """Read base64 in either alphabet, with or without its padding."""
    packed = "".join(text.split()).rstrip("=")
    padding = "=" * (-len(packed) % 4)
    return base64.b64decode(packed + padding, altchars=b"-_", validate=True)


def _read_likely_base64(text: str) -> bytes:
    if all(_ORDINARY_WORD.fullmatch(word) for word in re.split(r"[\s_-]+", text)):
        raise ValueError('words such as "Click 4" are valid base64, but are never meant as it')
    return _read_base64(text)
