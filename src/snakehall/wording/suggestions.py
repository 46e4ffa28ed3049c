"""Naming the choices that someone could have made."""

import difflib
import json
from collections.abc import Collection, Iterable, Sequence

# Comparing texts is slow, so only the start of a long one is compared.
_COMPARED_LENGTH = 60


def one_of(choices: Iterable[object]) -> str:
    """List the choices as a sentence would: "a", "b" or "c"."""
    quoted = [json.dumps(choice) for choice in choices]
    if not quoted:
        return "nothing"
    *others, last = quoted
    if not others:
        return last
    return f"{', '.join(others)} or {last}"


def closest(wrong: str, choices: Collection[str]) -> str | None:
    """Return the choice that is most like the wrong word, or None if none is close."""
    matches = difflib.get_close_matches(wrong[:_COMPARED_LENGTH].lower(), choices, n=1)
    return matches[0] if matches else None


def suggest(wrong: str, choices: Collection[str]) -> str:
    """Return a sentence that offers the closest choice, or all of them if none is close."""
    if meant := closest(wrong, choices):
        return f'Did you mean "{meant}"?'
    return f"Use {one_of(choices)}."


def first_few(names: Sequence[str], most: int) -> str:
    """List up to `most` names, and count the rest."""
    shown = ", ".join(names[:most])
    return f"{shown} and {len(names) - most} more" if len(names) > most else shown
