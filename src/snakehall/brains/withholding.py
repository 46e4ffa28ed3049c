"""Taking some of a game's helpers away, for a challenge that teaches how to do their work."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NoReturn

from .game import Game


class WithheldError(Exception):
    __module__ = "builtins"  # so that a traceback gives just its name


@contextmanager
def withholding(names: Collection[str]) -> Iterator[None]:
    """They are taken from the class itself, so that no other Game has them either."""
    helpers = {name: vars(Game)[name] for name in names}
    try:
        for name in names:
            setattr(Game, name, property(partial(_refuse, name)))
        yield
    finally:
        for name, helper in helpers.items():
            setattr(Game, name, helper)


def _refuse(name: str, game: Game) -> NoReturn:
    advice = (
        "Use game.foods, and find the nearest" if name == "food" else "You get it in a later one"
    )
    raise WithheldError(f"you cannot use game.{name} in this challenge. {advice}")
