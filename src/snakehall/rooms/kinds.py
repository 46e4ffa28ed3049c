"""The one table of the kinds of room, and the decoding that is built from it."""

import operator
from collections.abc import Iterable, Mapping
from functools import cache, reduce
from typing import Any

import msgspec

from .commands import Disconnect, Follow, Join, Leave, Rename, Unfollow, Watched
from .config import Rules
from .contest.kind import CONTEST
from .kind import Kind
from .notices import Joined, Left, Refusal, RenameAnswer
from .orders import Release
from .outputs import Closed, Notice, Reopened
from .snake.kind import SNAKE
from .tictactoe.kind import TICTACTOE

KINDS = [
    SNAKE,
    TICTACTOE,
    CONTEST,
]

# The types that cross a backplane for every kind of room.
_ACTIONS = (Join, Rename, Leave, Disconnect, Follow, Unfollow, Watched)
_OUTPUTS = (Notice, Reopened, Closed)
_MESSAGES = (Joined, Left, Refusal, RenameAnswer)
_ORDERS = (Release,)


def kind_of(rules: Rules) -> Kind:
    return next(kind for kind in KINDS if type(rules) is kind.rules)


def kinds_for(table: Mapping[str, object]) -> list[Kind]:
    """Return the kinds whose flag this table sets. If there are none, return those with no flag."""
    flagged = [kind for kind in KINDS if kind.flag and table.get(kind.flag) is True]
    if flagged:
        return flagged
    return [kind for kind in KINDS if not kind.flag]


def union_of(types: Iterable[type]) -> Any:
    return reduce(operator.or_, types)


def decode_member(family: type, value: Any) -> Any:
    """Decode a value as whichever member of a family it is. This is msgspec's `dec_hook`.

    It lets an envelope name a family, such as Action, and none of a game's own types.
    """
    if family is Rules:
        return _decode_rules(value)
    return msgspec.convert(value, _members(family), dec_hook=decode_member)


def _decode_rules(value: Any) -> Rules:
    """Ignore an unknown key, but raise ValueError for an unknown game or an unknown value."""
    if isinstance(value, dict):
        for kind in kinds_for(value):
            if kind.game == value.get("game"):
                return msgspec.convert(value, kind.rules)
    raise ValueError("these are the rules of no known game")


@cache
def _members(family: type) -> Any:
    """Return the union of all the types in a family."""
    types: list[type] = [*_ACTIONS, *_OUTPUTS, *_MESSAGES, *_ORDERS]
    for kind in KINDS:
        types.extend(kind.types)
    return union_of(member for member in types if issubclass(member, family))
