"""The text around the board. It is built as Text, so a name is never read as markup."""

from rich.cells import set_cell_size
from rich.text import Text

from ..replays.state import SnakeState, State
from ..rooms.tictactoe.messages import Matches, MatchState
from ..wording.quoting import printable
from .board import safe_color

_NAME_WIDTH = 11
_MARK_STYLES = {"x": "bold #6cb4ff", "o": "bold #ffa94d"}
_MARK_PICTURES = {
    "x": (" ╲ ╱ ", "  ╳  ", " ╱ ╲ "),
    "o": (" ╭─╮ ", " │ │ ", " ╰─╯ "),
}
_PICTURE_LINES = 3
_MIDDLE_LINE = 1
_MATCH_ROWS = ((0, 1, 2), (3, 4, 5), (6, 7, 8))
_NO_BREAK_SPACE = "\u00a0"  # centring would strip ordinary spaces from the end of a line


def standings(state: State, me: int | None, rows: int, shows_health: bool) -> Text:
    """List the best snakes. If the player's own is not among them, it takes the last row."""
    ranked = sorted(state.snakes, key=_best_first)
    shown = ranked[:rows]
    own_if_hidden = [snake for snake in ranked[rows:] if snake.id == me]
    if own_if_hidden:
        shown = shown[:-1] + own_if_hidden
    text = Text(no_wrap=True)
    for snake in shown:
        mine = snake.id == me
        text.append("▶" if mine else "■", safe_color(snake.color))
        text.append(_standings_line(snake, shows_health), _standings_style(snake, mine))
    return text


def _best_first(snake: SnakeState) -> tuple[int, bool, int]:
    return -snake.crowns, not snake.alive, -len(snake.body)


def _standings_line(snake: SnakeState, shows_health: bool) -> str:
    label = f"⚙{snake.name}" if snake.bot else snake.name
    name = set_cell_size(printable(label), _NAME_WIDTH)
    crowns = f"♛{snake.crowns}" if snake.crowns else ""
    length = len(snake.body) if snake.alive else "-"
    health = f" ♥{snake.health}" if shows_health and snake.health else ""
    return f" {name}{crowns:>4}{length:>3}{health}\n"


def _standings_style(snake: SnakeState, mine: bool) -> str:
    if mine:
        return "bold"
    return "" if snake.alive else "dim"


def food_bearing(state: State, me: int | None) -> str:
    """Say which way the nearest food is, since it may be off the screen."""
    heads = [snake.body[0] for snake in state.snakes if snake.id == me and snake.body]
    if not heads or not state.foods:
        return ""
    head_x, head_y = heads[0]
    offsets = [(x - head_x, y - head_y) for x, y in state.foods]
    dx, dy = min(offsets, key=lambda offset: abs(offset[0]) + abs(offset[1]))
    across = "→" if dx > 0 else "←"
    down = "↓" if dy > 0 else "↑"
    return f"food {abs(dx)}{across} {abs(dy)}{down}"


def match_picture(match: MatchState, cursor: int | None) -> Text:
    """Draw a tic-tac-toe board under the players' names."""
    text = Text(justify="center")
    text.append(f"X {printable(match.x)}", _MARK_STYLES["x"])
    text.append("  vs  ")
    text.append(f"O {printable(match.o)}\n\n", _MARK_STYLES["o"])
    for row in _MATCH_ROWS:
        for line in range(_PICTURE_LINES):
            for cell in row:
                text.append(_cell_line(match, cell, line, cursor), _cell_style(match, cell))
                text.append("\n" if cell == row[-1] else "│")
        if row != _MATCH_ROWS[-1]:
            text.append("───────┼───────┼───────\n")
    return text


def _cell_line(match: MatchState, cell: int, line: int, cursor: int | None) -> str:
    """Draw one line of a cell. A free cell shows the key that takes it."""
    free_picture = ("     ", f"  {cell + 1}  ", "     ")
    picture = _MARK_PICTURES.get(match.board[cell], free_picture)
    has_cursor = cell == cursor and line == _MIDDLE_LINE
    drawn = f"[{picture[line]}]" if has_cursor else f" {picture[line]} "
    return drawn.replace(" ", _NO_BREAK_SPACE)


def _cell_style(match: MatchState, cell: int) -> str:
    style = _MARK_STYLES.get(match.board[cell], "dim")
    if match.line and cell in match.line:
        return f"{style} reverse"
    return style


def match_verdict(match: MatchState) -> str:
    """Tell the player how the match ended, or nothing if it has not."""
    if match.turn:
        return ""
    if match.winner == match.you:
        return "You win!"
    return "You lose." if match.winner else "A tie."


def match_status(match: MatchState) -> str:
    """Tell the player whose turn it is, or what they can do now that the match is over."""
    if match.turn:
        status = "Your turn" if match.turn == match.you else "Their turn"
        if match.away_s:
            status += f" (they have {match.away_s} s to reconnect)"
        return status
    verdict = match_verdict(match)
    if match.away_s:
        return f"{verdict} Your opponent left. Space finds another."
    if match.you in match.rematch:
        return "Waiting for their answer..."
    if match.rematch:
        return f"{verdict} Space accepts the rematch."
    return f"{verdict} Space asks for a rematch."


def match_list(room: Matches) -> Text:
    """List a room's matches for a spectator, one to a line."""
    text = Text(f"Matches: {room.count}\n\n", no_wrap=True)
    for match in room.matches:
        board = f"{match.board[0:3]} {match.board[3:6]} {match.board[6:9]}"
        line = f"{board}  {match.x} vs {match.o}"
        if not match.turn:
            line += f"  ({match.winner} won)" if match.winner else "  (tie)"
        text.append(printable(line) + "\n")
    if room.waiting:
        text.append(printable(f"{room.waiting} is waiting"))
    return text
