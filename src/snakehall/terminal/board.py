"""A snake board with square cells: two columns each, or half a row each where that won't fit."""

import re
from functools import lru_cache
from itertools import groupby

from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip
from textual.widget import Widget

from ..games.snake.board import Cell
from ..replays.state import State

GROUND, FLOOR, FOOD, CORPSE, OWN_HEAD = "#0a0f17", "#162032", "#ff4d5e", "#56637a", "#ffffff"
WALL, OPEN_EDGE = "#8a3442", "#2c3b54"
_EYES = ("''", " :", "..", ": ")


def safe_color(color: str) -> str:
    """Any server may have sent it."""
    return color if re.fullmatch(r"#[0-9A-Fa-f]{6}", color) else OWN_HEAD


def first_visible(cells: int, visible: int, focus: int, wraps: bool) -> int:
    """Along one axis, counting the border as cells -1 and `cells`."""
    if cells + 2 <= visible:
        return (cells - visible) // 2
    centred = focus - visible // 2
    return centred if wraps else max(-1, min(centred, cells + 1 - visible))


@lru_cache(maxsize=4096)
def _style(ink: str, paper: str) -> Style:
    return Style(color=ink, bgcolor=paper)


class SnakeBoard(Widget):
    wraps = False
    _state: State | None = None
    _focus: Cell = (0, 0)

    def show(self, state: State, me: int | None) -> None:
        self._state = state
        self._colors: dict[Cell, str] = dict.fromkeys(state.foods, FOOD)
        self._faces: dict[Cell, str] = dict.fromkeys(state.foods, "()")
        drawn = [snake for snake in state.snakes if snake.body]
        for snake in sorted(drawn, key=lambda snake: (snake.alive, snake.id == me)):
            color = safe_color(snake.color) if snake.alive else CORPSE
            self._colors.update(dict.fromkeys(snake.body, color))
            self._faces.update(dict.fromkeys(snake.body, "██"))
            self._faces[snake.body[0]] = _EYES[snake.dir] if snake.alive else "xx"
            if snake.id == me and snake.alive:
                self._colors[snake.body[0]] = OWN_HEAD
        followed = [snake for snake in drawn if me is None or snake.id == me]
        if followed:
            self._focus = max(followed, key=lambda snake: (snake.crowns, snake.score)).body[0]
        self.refresh()

    def render_line(self, y: int) -> Strip:
        columns, rows = self.size
        state = self._state
        if state is None:
            return Strip.blank(columns, _style(GROUND, GROUND))
        large = 2 * (state.width + 2) <= columns and state.height + 2 <= rows
        self._visible = across, down = (columns // 2, rows) if large else (columns, 2 * rows)
        left = first_visible(state.width, across, self._focus[0], self.wraps)
        top = first_visible(state.height, down, self._focus[1], self.wraps)
        xs = range(left, left + across)
        if large:
            cells = [self._large_cell(state, x, top + y) for x in xs]
        else:
            cells = [self._two_small_cells(state, x, top + 2 * y) for x in xs]
        segments = [
            Segment("".join(text for text, _ in run), style)
            for style, run in groupby(cells, lambda cell: cell[1])
        ]
        return Strip(segments).adjust_cell_length(columns, _style(GROUND, GROUND))

    def _large_cell(self, state: State, x: int, y: int) -> tuple[str, Style]:
        color = self._color_at(state, x, y)
        face = self._faces.get((x, y), "██" if color in (WALL, OPEN_EDGE) else "  ")
        return face, _style(color if face == "██" else GROUND, color)

    def _two_small_cells(self, state: State, x: int, y: int) -> tuple[str, Style]:
        upper, lower = self._color_at(state, x, y), self._color_at(state, x, y + 1)
        # The glyph alone shows the shape, for terminals without colour.
        if upper in (FLOOR, GROUND):
            return " " if upper == lower else "▄", _style(lower, upper)
        return "█" if upper == lower else "▀", _style(upper, lower)

    def _color_at(self, state: State, x: int, y: int) -> str:
        if self.wraps:
            x = x % state.width if state.width + 2 > self._visible[0] else x
            y = y % state.height if state.height + 2 > self._visible[1] else y
        if 0 <= x < state.width and 0 <= y < state.height:
            return self._colors.get((x, y), FLOOR)
        if -1 <= x <= state.width and -1 <= y <= state.height:
            return OPEN_EDGE if self.wraps else WALL
        return GROUND
