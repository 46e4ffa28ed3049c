"""Reading a room's config, from the table that a host wrote or from what was stored.

A room's name implies its preset or its kind: `[rooms.race]` plays race, and `[rooms.contest]` is
a contest. The keys in the table override whatever the name implies.
"""

import re
from collections.abc import Mapping
from itertools import cycle, islice
from typing import Annotated, Any, Literal, cast, get_args

import msgspec
from msgspec import Meta, Struct

from ..mistakes import MistakeError
from ..validation import apply_table, keys_of, possessive
from ..wording.quoting import quote
from ..wording.suggestions import suggest
from .config import MAX_BOTS, ROOM_NAME, BotName, RoomConfig, Rules, SlowBotName
from .kinds import KINDS, decode_member, kinds_for

_BotCount = Annotated[int, Meta(ge=0, le=MAX_BOTS)]
_BotList = Annotated[tuple[Literal[BotName, SlowBotName], ...], Meta(max_length=MAX_BOTS)]


class _HostKeys(Struct, frozen=True):
    """The keys of a room that are not rules."""

    rules: str
    seed: Annotated[int, Meta(ge=0, le=2**63 - 1)] | None = None
    bots: _BotCount | _BotList = 0


def _presets_for(table: Mapping[str, object]) -> dict[str, Rules]:
    """Return the presets that this table can choose from, the usual one first."""
    presets: dict[str, Rules] = {}
    for kind in kinds_for(table):
        presets.update(kind.presets)
    return presets


_FLAGS = [kind.flag for kind in KINDS if kind.flag]
PRESETS = _presets_for({})
ROOM_KEYS = set(keys_of(_HostKeys)).union(*(keys_of(kind.rules) for kind in KINDS))


def default_room(name: str) -> RoomConfig:
    """Return what a room of this name is when nothing else is said."""
    table = _with_implied_flag(name, {})
    presets = _presets_for(table)
    preset = _implied_preset(name, table)
    return RoomConfig(name, preset, presets[preset], bots=kinds_for(table)[0].bots)


def read_room(name: str, table: object, where: str, max_side: int) -> RoomConfig:
    """Return the config that a host's table describes, or raise MistakeError.

    Errors call the table `where`. No side of the board may be longer than `max_side`.
    """
    if not re.fullmatch(ROOM_NAME, name):
        raise MistakeError(
            f"{quote(name)} cannot name a room. Use 1 to 32 of a-z, 0-9 and -, such as finals-2."
        )
    if not isinstance(table, dict):
        raise MistakeError(f"{where} must be a table of keys, not {quote(table)}.")
    for flag in _FLAGS:
        if not isinstance(table.get(flag, False), bool):
            raise MistakeError(
                f"{possessive(where)} {flag} must be true or false, not {quote(table[flag])}."
            )
    try:
        return _read_keys(name, _with_implied_flag(name, table), where, max_side)
    except MistakeError as error:
        if name in _FLAGS and name not in table:
            raise MistakeError(
                f"{error} (A room of this name is a {name}, unless it has {name} = false.)"
            ) from None
        raise


def read_stored_room(text: str) -> RoomConfig:
    """Decode a stored config. A rule that is newer than the text gets its preset's value."""
    stored = msgspec.json.decode(text)
    preset = _presets_for(stored["rules"])[stored["preset"]]
    stored["rules"] = msgspec.to_builtins(preset) | stored["rules"]
    return msgspec.convert(stored, RoomConfig, dec_hook=decode_member)


def _with_implied_flag(name: str, table: dict[str, Any]) -> dict[str, Any]:
    return {name: True, **table} if name in _FLAGS else table


def _implied_preset(name: str, table: Mapping[str, object]) -> str:
    """Choose a preset by the room's name, or else take the usual one."""
    kind = kinds_for(table)[0]
    presets = _presets_for(table)
    implied = kind.implied_presets if kind.flag else presets
    return name if name in implied else next(iter(presets))


def _read_keys(name: str, table: dict[str, Any], where: str, max_side: int) -> RoomConfig:
    kind = kinds_for(table)[0]
    presets = _presets_for(table)

    host_key_names = keys_of(_HostKeys)
    host_table = {key: value for key, value in table.items() if key in host_key_names}
    defaults = _HostKeys(_implied_preset(name, table), bots=cast(_BotList, kind.bots))
    host_keys = apply_table(defaults, host_table, where)

    preset = host_keys.rules
    if preset not in presets:
        raise MistakeError(f"{where} has unknown rules {quote(preset)}. {suggest(preset, presets)}")
    if kind.prepare_table:
        table = kind.prepare_table(table, possessive(where))
    rules = apply_table(presets[preset], table, where, elsewhere=[*host_key_names, *_FLAGS])
    _check_rules(rules, where, max_side)
    bots = _list_bots(host_keys.bots)
    for bot in bots:
        if bot not in (*get_args(BotName), *kind.slow_bots):
            raise MistakeError(f"{where} cannot have the bot {quote(bot)}. Only a contest can.")
    return RoomConfig(name, preset, rules, seed=host_keys.seed, bots=bots)


def _check_rules(rules: Rules, where: str, max_side: int) -> None:
    for key in "board_width", "board_height":
        side = getattr(rules, key, 0)
        if side > max_side:
            raise MistakeError(
                f"{possessive(where)} {key} is {side}, over the limit of {max_side} "
                "([server] max_board_side)."
            )
    if contradiction := rules.contradiction():
        raise MistakeError(f"{where} cannot be played: {contradiction}.")


def _list_bots(bots: int | tuple[str, ...]) -> tuple[str, ...]:
    """Turn a number of house bots into a mix of that many."""
    if isinstance(bots, int):
        return tuple(islice(cycle(get_args(BotName)), bots))
    return bots
