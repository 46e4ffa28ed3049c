"""Naming the choices that someone could have made."""

import difflib
import json
from collections.abc import Collection, Iterable

_COMPARED_LENGTH = 60


def one_of(choices: Iterable[object]) -> str:
    *others, last = [json.dumps(choice) for choice in choices] or ["nothing"]
    return f"{', '.join(others)} or {last}" if others else last


def suggest(wrong: str, choices: Collection[str]) -> str:
    close = difflib.get_close_matches(wrong[:_COMPARED_LENGTH].lower(), choices, n=1)
    return f'Did you mean "{close[0]}"?' if close else f"Use {one_of(choices)}."
