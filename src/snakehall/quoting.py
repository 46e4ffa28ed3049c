"""Showing what someone sent, briefly and as plain text."""

import json
import re

_QUOTE_LENGTH = 60


def quote(value: object) -> str:
    """Show a value briefly, as JSON would. Hints get logged, so it stops short of any secret."""
    match value:
        case str():
            text = re.sub(r"(?is)(secret).+", r"\1...", value[: _QUOTE_LENGTH + 1])
            clipped = text if len(text) <= _QUOTE_LENGTH else text[:_QUOTE_LENGTH] + "..."
            return printable(json.dumps(clipped, ensure_ascii=False))
        case bytes():
            return f"the bytes {value[:8].hex(' ')}{' ...' if len(value) > 8 else ''}".strip()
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
    return re.sub(
        r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]",
        lambda match: f"\\u{ord(match[0]):04x}",
        text,
    )
