"""Which house bots a snake room should have, seats allowing."""

import itertools
from collections.abc import Iterable, Iterator

from ...mistakes import MistakeError
from ...quoting import quote
from ...suggestions import one_of
from ..commands import HOUSE, ConnectionId, Join
from ..config import MAX_BOTS
from .messages import SnakeOptions

_OPTIONS = SnakeOptions(respawn="automatic")


class BotSeats:
    def __init__(self, kinds: Iterable[str]) -> None:
        self.kinds = dict(enumerate(kinds, 1))  # by number, which is part of a bot's name

    def joins(self) -> Iterator[tuple[ConnectionId, Join]]:
        for number, kind in self.kinds.items():
            yield (HOUSE, number), Join(f"{kind}-bot-{number}", options=_OPTIONS, bot=kind)

    def add(self, kind: str) -> None:
        if len(self.kinds) >= MAX_BOTS:
            raise MistakeError(f"A room takes {MAX_BOTS} house bots at most.")
        self.kinds[next(n for n in itertools.count(1) if n not in self.kinds)] = kind

    def remove(self, name: str) -> ConnectionId:
        """By its own name, or the last of a kind."""
        bots = list(self.joins())
        for connection, join in reversed(bots):
            if name in (join.name, join.bot):
                del self.kinds[connection[1]]
                return connection
        present = one_of(join.name for _, join in bots)
        raise MistakeError(f"There is no house bot {quote(name)} here; there is {present}.")
