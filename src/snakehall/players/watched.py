"""Starting a player whose author is watching it, as in `solo` and `bot`."""

from collections.abc import Callable
from random import Random

from ..match.player import Player
from .battlesnake import Battlesnake
from .console import Console
from .house_bot import HouseBot
from .process.attended import AttendedBrain
from .sources import BrainSource


def start_player(
    brain: BrainSource,
    console: Console,
    seed: int | None = None,
    margin_ms: Callable[[], float] = lambda: 0,
) -> Player:
    """Raise MistakeError for a file that will not load. A URL may begin to answer later."""
    player: Player
    match brain.kind:
        case "house":
            player = HouseBot(brain.place, Random(seed))
        case "file":
            player = AttendedBrain(brain.place, console, seed)
        case "url":
            player = Battlesnake(brain.place, console.complain, margin_ms)
    player.start()
    return player
