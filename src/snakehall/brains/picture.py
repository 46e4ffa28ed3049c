"""A position as text."""

from itertools import cycle
from string import ascii_uppercase

from ..games.snake.causes import tell_death
from ..games.snake.position import Position
from ..wording.quoting import printable
from .directions import DIRECTIONS


def draw(position: Position, viewer: str | None) -> str:
    """Draw the board and a key. A capital is a head, its small letter the body, and you are A."""
    viewer_first = sorted(position.living, key=lambda name: name != viewer)
    letters = dict(zip(viewer_first, cycle(ascii_uppercase)))
    return "\n".join(_draw_board(position, letters) + _write_key(position, letters, viewer))


def _draw_board(position: Position, letters: dict[str, str]) -> list[str]:
    glyphs = dict.fromkeys(position.hazards, "~")
    glyphs |= dict.fromkeys(position.foods, "*")
    # Where snakes may overlap, the viewer's is drawn last, on top.
    for name, letter in reversed(letters.items()):
        body = position.living[name].body
        glyphs |= dict.fromkeys(body, letter.lower())
        glyphs[body[0]] = letter

    columns = range(position.rules.board_width)
    margin = len(str(position.rules.board_height - 1))
    digits = [str(x % 10) for x in columns]
    rows = [" ".join([" " * margin, *digits])]
    for y in range(position.rules.board_height):
        cells = [glyphs.get((x, y), ".") for x in columns]
        rows.append(" ".join([f"{y:{margin}}", *cells]))
    return rows


def _write_key(position: Position, letters: dict[str, str], viewer: str | None) -> list[str]:
    lines = []
    for name, letter in letters.items():
        snake = position.living[name]
        line = f"{letter} {printable(name)}"
        if name == viewer:
            line += " (you)"
        line += f": length {len(snake.body)}, heading {DIRECTIONS[snake.heading]}"
        if position.rules.has_hunger:
            line += f", health {snake.health}"
        if snake.body[0] in position.hazards:
            line += ", on a hazard"
        lines.append(line)
    for name, cause in position.deaths.items():
        lines.append(tell_death(printable(name), cause))
    if position.foods:
        lines.append("* food")
    if position.hazards:
        lines.append("~ hazard")
    return lines
