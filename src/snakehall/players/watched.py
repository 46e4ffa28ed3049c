"""Starting a player whose author is watching it, as in `solo` and `bot`."""

from collections.abc import Callable
from random import Random

from ..match.player import Player
from .console import Console
from .house_bot import HouseBot
from .process.attended import AttendedBrain
from .sources import BrainSource


def start_player(
    brain: BrainSource, console: Console, seed: int | None, url_ms: Callable[[int], float]
) -> Player:
    """Raise MistakeError for a file that will not load. A URL may begin to answer later.

    `url_ms` gives a Battlesnake bot's time for a call, from the game's own time for a move.
    """
    player: Player
    match brain.kind:
        case "house":
            player = HouseBot(brain.place, Random(seed))
        case "file":
            player = AttendedBrain(brain, console, seed)
        case "url":
            from .battlesnake import Battlesnake  # its HTTP library is slow to import

            player = Battlesnake(brain.place, url_ms, on_fault=console.complain)
        case "program":
            raise ValueError("a program speaks `native`, so the package `programs` runs it")
    player.start()
    return player
