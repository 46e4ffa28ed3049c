"""All that is settled about a game before it starts, in a form that can go to a worker."""

from typing import NamedTuple, get_args

from ..config import SlowBotName
from .rules import ContestRules

SLOW_BOTS: tuple[str, ...] = get_args(SlowBotName)


class Hosted(NamedTuple):
    """A snake that the server plays: an entry, or a house bot."""

    member: str  # a house bot goes by its name
    name: str
    luck: int
    document: str = ""  # an entry's code
    bot: str = ""  # a house bot's kind
    is_guest: bool = False  # it is only there as an opponent, so the game need not go on for it

    @property
    def needs_a_worker(self) -> bool:
        return bool(self.document) or self.bot in SLOW_BOTS


class Plan(NamedTuple):
    id: str
    room: str
    rules: ContestRules
    seed: int
    hosted: tuple[Hosted, ...]
    last_tick: int

    @property
    def documents(self) -> tuple[str, ...]:
        return tuple(each.document for each in self.hosted if each.document)
