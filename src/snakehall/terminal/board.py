"""A snake board in the terminal.

A character is about twice as tall as it is wide. To look square, a cell is therefore drawn large,
as two characters side by side, or small, as the top or bottom half of one character. Cells are
large if the whole board then fits. If it does not fit even when they are small, the view follows
one snake.
"""

import re
from functools import lru_cache
from itertools import groupby

from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip
from textual.widget import Widget

from ..games.snake.board import Cell
from ..replays.state import State

GROUND = "#0a0f17"  # around the board
FLOOR = "#162032"
FOOD = "#ff4d5e"
HAZARD = "#3d2d63"
HAZARD_STRIPE = "#8f74c4"
CORPSE = "#56637a"
OWN_HEAD = "#ffffff"
WALL = "#8a3442"
OPEN_EDGE = "#2c3b54"

_BORDER_CELLS = 2  # along one axis: one on each side
# These are the faces of large cells.
_SOLID = "██"
_BLANK = "  "
_FOOD_FACE = "()"
_HAZARD_FACE = "//"
_DEAD_EYES = "xx"
_EYES = ("''", " :", "..", ": ")  # by heading


def safe_color(color: str) -> str:
    """Return the colour if it is well formed, or else white. Any server may have sent it."""
    return color if re.fullmatch(r"#[0-9A-Fa-f]{6}", color) else OWN_HEAD


def first_visible(cells: int, visible: int, focus: int, wraps: bool) -> int:
    """Return the first cell to show along one axis. The border is cells -1 and `cells`."""
    if _fits(cells, visible):
        return (cells - visible) // 2
    centred = focus - visible // 2
    if wraps:
        return centred
    furthest = cells + 1 - visible  # from here, the far border is just in view
    return max(-1, min(centred, furthest))


def _fits(cells: int, visible: int) -> bool:
    return cells + _BORDER_CELLS <= visible


@lru_cache(maxsize=4096)
def _style(ink: str, paper: str) -> Style:
    return Style(color=ink, bgcolor=paper)


class SnakeBoard(Widget):
    wraps = False
    _state: State | None = None
    _focus: Cell = (0, 0)
    # These say whether the board repeats along an axis, as it does if it wraps and does not fit.
    _repeats_across = False
    _repeats_down = False

    def show(self, state: State, me: int | None) -> None:
        self._state = state
        self._colors: dict[Cell, str] = dict.fromkeys(state.hazards or (), HAZARD)
        self._colors.update(dict.fromkeys(state.foods, FOOD))
        self._faces: dict[Cell, str] = dict.fromkeys(state.foods, _FOOD_FACE)
        on_board = [snake for snake in state.snakes if snake.body]
        # The living are drawn over the dead, and the player's own snake over the others.
        for snake in sorted(on_board, key=lambda snake: (snake.alive, snake.id == me)):
            head = snake.body[0]
            color = safe_color(snake.color) if snake.alive else CORPSE
            self._colors.update(dict.fromkeys(snake.body, color))
            self._faces.update(dict.fromkeys(snake.body, _SOLID))
            self._faces[head] = _EYES[snake.dir] if snake.alive else _DEAD_EYES
            if snake.id == me and snake.alive:
                self._colors[head] = OWN_HEAD
        # A player follows their own snake, and a spectator follows the leader.
        candidates = [snake for snake in on_board if me is None or snake.id == me]
        if candidates:
            followed = max(candidates, key=lambda snake: (snake.crowns, snake.score))
            self._focus = followed.body[0]
        self.refresh()

    def render_line(self, y: int) -> Strip:
        blank = _style(GROUND, GROUND)
        if self._state is None:
            return Strip.blank(self.size.width, blank)
        segments = []
        for style, run in groupby(self._draw_line(self._state, y), key=lambda piece: piece[1]):
            text = "".join(face for face, _ in run)
            segments.append(Segment(text, style))
        return Strip(segments).adjust_cell_length(self.size.width, blank)

    def _draw_line(self, state: State, line: int) -> list[tuple[str, Style]]:
        """Return the text and style of each cell that one line of the screen crosses."""
        columns, rows = self.size
        large = _fits(state.width, columns // 2) and _fits(state.height, rows)
        across = columns // 2 if large else columns
        down = rows if large else 2 * rows
        self._repeats_across = self.wraps and not _fits(state.width, across)
        self._repeats_down = self.wraps and not _fits(state.height, down)

        focus_x, focus_y = self._focus
        left = first_visible(state.width, across, focus_x, self.wraps)
        top = first_visible(state.height, down, focus_y, self.wraps)
        visible_x = range(left, left + across)
        if large:
            return [self._large_cell(state, x, top + line) for x in visible_x]
        return [self._two_small_cells(state, x, top + 2 * line) for x in visible_x]

    def _large_cell(self, state: State, x: int, y: int) -> tuple[str, Style]:
        color = self._color_at(state, x, y)
        if color == HAZARD:
            return _HAZARD_FACE, _style(HAZARD_STRIPE, HAZARD)
        plain_face = _SOLID if color in (WALL, OPEN_EDGE) else _BLANK
        face = self._faces.get((x, y), plain_face)
        ink = color if face == _SOLID else GROUND
        return face, _style(ink, color)

    def _two_small_cells(self, state: State, x: int, y: int) -> tuple[str, Style]:
        upper = self._color_at(state, x, y)
        lower = self._color_at(state, x, y + 1)
        # The glyph alone shows the shape, for terminals without colour.
        if upper == lower == HAZARD:
            return "/", _style(HAZARD_STRIPE, HAZARD)
        hazard_is_background = upper == HAZARD and lower != FLOOR
        if upper in (FLOOR, GROUND) or hazard_is_background:
            glyph = " " if upper == lower else "▄"
            return glyph, _style(lower, upper)
        glyph = "█" if upper == lower else "▀"
        return glyph, _style(upper, lower)

    def _color_at(self, state: State, x: int, y: int) -> str:
        if self._repeats_across:
            x %= state.width
        if self._repeats_down:
            y %= state.height
        if 0 <= x < state.width and 0 <= y < state.height:
            return self._colors.get((x, y), FLOOR)
        if -1 <= x <= state.width and -1 <= y <= state.height:
            return OPEN_EDGE if self.wraps else WALL
        return GROUND
