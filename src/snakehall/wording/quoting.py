"""Showing what someone sent, briefly and as plain text."""

import json
import re

_QUOTE_LENGTH = 60
_QUOTED_BYTES = 8
_SECRET_AND_THE_REST = re.compile(r"(secret).+", re.IGNORECASE | re.DOTALL)
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def quote(value: object) -> str:
    """Show a value briefly, as JSON would. Hints get logged, so it stops short of any secret."""
    match value:
        case str():
            return _quote_text(value)
        case bytes():
            return _quote_bytes(value)
        case list() | tuple():
            return f"a list of {len(value)}"
        case dict():
            return "a map"
        case int() if abs(value) >= 10**_QUOTE_LENGTH:
            return "a very long number"  # Python refuses to write out the longest
        case bool() | int() | float() | None:
            return json.dumps(value)[:_QUOTE_LENGTH]
        case _:
            return f"a value of type {type(value).__name__}"


def printable(text: str) -> str:
    """Escape whatever could move the cursor, end the line or reorder the text around it."""
    return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def _quote_text(text: str) -> str:
    start = text[: _QUOTE_LENGTH + 1]  # the extra character shows whether there is more
    shown = _SECRET_AND_THE_REST.sub(r"\1...", start)
    if len(shown) > _QUOTE_LENGTH:
        shown = shown[:_QUOTE_LENGTH] + "..."
    return printable(json.dumps(shown, ensure_ascii=False))


def _quote_bytes(data: bytes) -> str:
    shown = data[:_QUOTED_BYTES].hex(" ")
    if len(data) > _QUOTED_BYTES:
        shown += " ..."
    return f"the bytes {shown}".strip()
