"""A room's settings, read from the table that a host wrote."""

import re
from itertools import cycle, islice
from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct
from msgspec.structs import fields

from ..games.snake.rules import PRESETS as SNAKE_PRESETS
from ..games.snake.rules import SnakeRules
from ..games.tictactoe.rules import TicTacToeRules
from ..mistakes import MistakeError
from ..quoting import quote
from ..suggestions import suggest
from ..validation import apply_table

Rules = SnakeRules | TicTacToeRules
BotName = Literal["careful", "greedy", "random"]

ROOM_NAME = r"[a-z0-9-]{1,32}"
MAX_BOTS = 100
PRESETS: dict[str, Rules] = {**SNAKE_PRESETS, "tictactoe": TicTacToeRules()}


class RoomConfig(Struct, frozen=True):
    name: str
    preset: str
    rules: Rules  # the part that clients are shown
    seed: int | None = None
    bots: tuple[str, ...] = ()

    @property
    def game(self) -> str:
        return str(self.rules.__struct_config__.tag)


def default_room(name: str) -> RoomConfig:
    """What a room of this name is when nothing else is said."""
    preset = name if name in PRESETS else "crowns"
    return RoomConfig(name, preset, PRESETS[preset])


class _HostKeys(Struct, frozen=True):
    """The keys of a room that are not rules."""

    rules: str
    seed: Annotated[int, Meta(ge=0, le=2**63 - 1)] | None = None
    bots: (
        Annotated[int, Meta(ge=0, le=MAX_BOTS)]
        | Annotated[tuple[BotName, ...], Meta(max_length=MAX_BOTS)]
    ) = 0


ROOM_KEYS = {field.name for table in (_HostKeys, *get_args(Rules)) for field in fields(table)}


def read_room(name: str, table: object, where: str, max_side: int) -> RoomConfig:
    if not re.fullmatch(ROOM_NAME, name):
        raise MistakeError(
            f"{quote(name)} cannot name a room. Use 1 to 32 of a-z, 0-9 and -, such as finals-2."
        )
    if not isinstance(table, dict):
        raise MistakeError(f"{where} must be a table of keys, not {quote(table)}.")
    own = [field.name for field in fields(_HostKeys)]
    defaults = _HostKeys(default_room(name).preset)
    keys = apply_table(defaults, {k: v for k, v in table.items() if k in own}, where)
    if keys.rules not in PRESETS:
        raise MistakeError(
            f"{where} has unknown rules {quote(keys.rules)}. {suggest(keys.rules, PRESETS)}"
        )
    rules = apply_table(PRESETS[keys.rules], table, where, elsewhere=own)
    if isinstance(rules, SnakeRules):
        for key, side in ("board_width", rules.board_width), ("board_height", rules.board_height):
            if side > max_side:
                raise MistakeError(
                    f"{where} {key} is {side}, over the limit of {max_side} "
                    "([server] max_board_side)."
                )
        if contradiction := rules.contradiction():
            raise MistakeError(f"{where} {contradiction}.")
    mixed = cycle(get_args(BotName))
    bots = tuple(islice(mixed, keys.bots)) if isinstance(keys.bots, int) else keys.bots
    return RoomConfig(name, keys.rules, rules, keys.seed, bots)
