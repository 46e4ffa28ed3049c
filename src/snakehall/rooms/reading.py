"""A room's config, from the table that a host wrote or from what was stored."""

import re
from collections.abc import Mapping
from itertools import cycle, islice
from typing import Annotated, cast, get_args

import msgspec
from msgspec import Meta, Struct

from ..mistakes import MistakeError
from ..quoting import quote
from ..suggestions import suggest
from ..validation import apply_table, keys_of
from .config import MAX_BOTS, ROOM_NAME, BotName, RoomConfig, Rules
from .kinds import KINDS, decode_member, kinds_for


def _presets(table: Mapping[str, object]) -> dict[str, Rules]:
    return {name: rules for kind in kinds_for(table) for name, rules in kind.presets.items()}


PRESETS = _presets({})
_FLAGS = [kind.flag for kind in KINDS if kind.flag]
_IMPLIED_BY_A_NAME = PRESETS.keys() - {name for kind in KINDS for name in kind.never_implied}


def default_room(name: str) -> RoomConfig:
    """What a room of this name is when nothing else is said."""
    preset = name if name in _IMPLIED_BY_A_NAME else "crowns"
    return RoomConfig(name, preset, PRESETS[preset])


class _HostKeys(Struct, frozen=True):
    """The keys of a room that are not rules."""

    rules: str
    seed: Annotated[int, Meta(ge=0, le=2**63 - 1)] | None = None
    bots: (
        Annotated[int, Meta(ge=0, le=MAX_BOTS)]
        | Annotated[tuple[BotName, ...], Meta(max_length=MAX_BOTS)]
    ) = 0


ROOM_KEYS = set(keys_of(_HostKeys)).union(*(keys_of(kind.rules) for kind in KINDS))


def read_room(name: str, table: object, where: str, max_side: int) -> RoomConfig:
    if not re.fullmatch(ROOM_NAME, name):
        raise MistakeError(
            f"{quote(name)} cannot name a room. Use 1 to 32 of a-z, 0-9 and -, such as finals-2."
        )
    if not isinstance(table, dict):
        raise MistakeError(f"{where} must be a table of keys, not {quote(table)}.")
    own, presets, kind = keys_of(_HostKeys), _presets(table), kinds_for(table)[0]
    for flag in _FLAGS:
        if not isinstance(table.get(flag, False), bool):
            raise MistakeError(f"{where} {flag} must be true or false, not {quote(table[flag])}.")
    usual = next(iter(presets)) if kind.flag else default_room(name).preset
    defaults = _HostKeys(usual, bots=cast(tuple[BotName, ...], kind.bots))
    keys = apply_table(defaults, {k: v for k, v in table.items() if k in own}, where)
    if keys.rules not in presets:
        raise MistakeError(
            f"{where} has unknown rules {quote(keys.rules)}. {suggest(keys.rules, presets)}"
        )
    rules = apply_table(presets[keys.rules], table, where, elsewhere=[*own, *_FLAGS])
    for key in "board_width", "board_height":
        if (side := getattr(rules, key, 0)) > max_side:
            raise MistakeError(
                f"{where} {key} is {side}, over the limit of {max_side} ([server] max_board_side)."
            )
    if contradiction := rules.contradiction():
        raise MistakeError(f"{where} {contradiction}.")
    mixed = cycle(get_args(BotName))
    bots = tuple(islice(mixed, keys.bots)) if isinstance(keys.bots, int) else keys.bots
    return RoomConfig(name, keys.rules, rules, keys.seed, bots)


def read_stored_room(text: str) -> RoomConfig:
    """A rule that is newer than the text has the value that its preset gives it."""
    stored = msgspec.json.decode(text)
    preset = _presets(stored["rules"])[stored["preset"]]
    stored["rules"] = msgspec.to_builtins(preset) | stored["rules"]
    return msgspec.convert(stored, RoomConfig, dec_hook=decode_member)
