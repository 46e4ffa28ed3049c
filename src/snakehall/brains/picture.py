"""A position as text."""

from itertools import cycle
from string import ascii_uppercase

from ..games.snake.causes import tell_death
from ..quoting import printable
from .directions import DIRECTIONS
from .position import Position


def draw(position: Position, viewer: str | None) -> str:
    """A capital is a head, and its small letter the body. The viewer is A."""
    rules, key = position.rules, []
    glyphs = dict.fromkeys(position.foods, "*")
    names = sorted(position.living, key=lambda name: name != viewer)
    lettered = list(zip(names, cycle(ascii_uppercase)))
    for name, letter in reversed(lettered):
        body = position.living[name].body
        glyphs |= dict.fromkeys(body, letter.lower()) | {body[0]: letter}
    for name, letter in lettered:
        body, heading, _, _, health = position.living[name]
        facts = f"length {len(body)}, heading {DIRECTIONS[heading]}"
        facts += "" if health is None else f", health {health}"
        key.append(f"{letter} {printable(name)}{' (you)' * (name == viewer)}: {facts}")
    key += (tell_death(printable(name), cause) for name, cause in position.deaths.items())
    columns, margin = range(rules.board_width), len(str(rules.board_height - 1))
    rows = [" ".join([" " * margin, *(str(x % 10) for x in columns)])]
    for y in range(rules.board_height):
        rows.append(" ".join([f"{y:{margin}}", *(glyphs.get((x, y), ".") for x in columns)]))
    return "\n".join([*rows, *key, "* food"])
