"""The house bots. Each is an ordinary brain file, so anyone can copy one and change it."""

from collections.abc import Callable
from functools import partial
from random import Random

from ..directions import Direction
from ..game import Game
from . import careful, expert, greedy, master, random

Brain = Callable[[Game], Direction | None]

# Each makes a brain that takes its luck, if it needs any, from the generator that it is given.
HOUSE_BOTS: dict[str, Callable[[Random], Brain]] = {
    "careful": lambda chance: careful.move,
    "greedy": lambda chance: greedy.move,
    "random": lambda chance: partial(random.move, choose=chance.choice),
    "expert": lambda chance: expert.move,
    "master": lambda chance: master.move,
}
