"""What `--rules` means: a preset, or a snake room of config.toml."""

import sys
from typing import NamedTuple

from ..games.snake.rules import PRESETS, SnakeRules
from ..mistakes import MistakeError
from ..server.config import load_config
from ..validation import apply_table
from ..wording.quoting import quote
from ..wording.suggestions import suggest

_LONGEST_SIDE = 1024


class NamedRules(NamedTuple):
    preset: str  # the one that they start from
    rules: SnakeRules


def find_rules(name: str) -> NamedRules:
    """Look a name up. A room comes before a preset of the same name."""
    known = {preset: NamedRules(preset, rules) for preset, rules in PRESETS.items()}
    try:
        rooms = list(load_config(None).rooms.values())
    except MistakeError as error:
        if name not in PRESETS:
            raise
        # Many other programs have a config.toml too.
        print(f"{error} The preset {name} is used.", file=sys.stderr)
        rooms = []
    for room in rooms:
        if isinstance(room.rules, SnakeRules):
            known[room.name] = NamedRules(room.preset, room.rules.of_one_game())
    if name not in known:
        raise MistakeError(f"There are no snake rules {quote(name)}. {suggest(name, known)}")
    return known[name]


def resize(rules: SnakeRules, width: int | None, height: int | None) -> SnakeRules:
    """Apply `--width` and `--height`, where they were given."""
    sides = {"board_width": width, "board_height": height}
    given = {key: side for key, side in sides.items() if side is not None}
    for key, side in given.items():
        if side > _LONGEST_SIDE:
            raise MistakeError(f"The game's {key} is {side}, over the limit of {_LONGEST_SIDE}.")
    resized = apply_table(rules, given, "The game")
    if contradiction := resized.contradiction():
        raise MistakeError(f"The game cannot be played: {contradiction}.")
    return resized
