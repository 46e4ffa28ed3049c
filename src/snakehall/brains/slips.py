"""The slips that beginners make, and what to tell them. None of this slows a correct brain."""

import re
from collections.abc import Iterable
from typing import NoReturn

from ..wording.quoting import quote
from ..wording.suggestions import closest

_MEANT = {
    "x": "{0}.head.x",
    "y": "{0}.head.y",
    "length": "len({0}.body)",
    "size": "len({0}.body)",
    "tail": "{0}.body[-1]",
    "position": "{0}.head",
}
_UNCALLED = re.compile(r"\.(safe_moves|toward|next_cell|distance|is_safe|after|seen_by)\b(?! *\()")


class _Missing:
    """A name that a class does not have. A `__getattr__` would slow all the names that it has."""

    def __init__(self, advice: str) -> None:
        self._advice = advice

    def __get__(self, instance: object, owner: type) -> NoReturn:
        # With no name, a traceback would add a guess of its own.
        raise AttributeError(self._advice, name="")


def explain_missing_names(kind: type, noun: str) -> None:
    for name, meant in _MEANT.items():
        setattr(kind, name, _Missing(f"a {noun} has no {name}. Write {meant.format(noun)}"))


def wanted_a_cell(method: str, *given: object) -> TypeError:
    """Return the error for a method of a game that was given something else than a cell."""
    for value in given:
        if isinstance(value, str):
            return TypeError(
                f"{method} takes a cell, not a direction. "
                f"Write game.{method}(game.next_cell({quote(value)}))"
            )
        if value is None:
            return TypeError(
                f"{method} takes a cell, not None. game.food is None while there is no food, "
                'so ask "if game.food:" first'
            )
        if hasattr(value, "head"):
            return TypeError(f"{method} takes a cell, not a snake. Write .head after the snake")
    return TypeError(f"{method} takes a cell, such as (3, 5) or game.head")


def advise_on_slip(error: Exception, line: str) -> str:
    """Return what to write, if an error in this line comes from a usual slip, or else ""."""
    match error:
        case TypeError() if "'method'" in str(error):
            found = _UNCALLED.search(line)
            return f"Add the brackets, as in game.{found[1] if found else 'safe_moves'}()"
        case NameError(name="up" | "right" | "down" | "left" as word):
            return f'A word needs its quotes. Write "{word}"'
        case NameError(name="food" | "foods" | "head" | "body" | "others" as name):
            return f"Did you mean game.{name}?"
        case SyntaxError(text=str(text)) if re.match(r"\s*else +if\b", text):
            return "Write elif, and not else if"
    return ""


def mistyped_move(names: Iterable[str]) -> str | None:
    """Return the name of the function that seems to have been meant as `move`."""
    return next((name for name in names if closest(name, ["move"]) and len(name) <= 6), None)
