"""A game without some of its helpers, for a challenge that teaches how to do their work."""

from collections.abc import Container

from .game import Game


class WithheldError(Exception):
    __module__ = "builtins"  # so that a traceback gives just its name


class PlainerGame:
    """It stands in for a Game. A subclass would not do, since the helpers call each other."""

    def __init__(self, game: Game, withheld: Container[str]) -> None:
        self._game = game
        self._withheld = withheld

    def __getattr__(self, name: str) -> object:
        if name in self._withheld:
            raise WithheldError(
                f"you cannot use game.{name} in this challenge. You get it in a later one"
            )
        return getattr(self._game, name)

    def __getitem__(self, key: object) -> object:
        return self._game[key]

    def __str__(self) -> str:
        return str(self._game)

    def __repr__(self) -> str:
        return repr(self._game)
