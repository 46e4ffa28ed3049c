"""The text around the board. It is built as Text, so a name is never read as markup."""

from rich.cells import set_cell_size
from rich.text import Text

from ..quoting import printable
from ..replays.state import State
from ..rooms.tictactoe.messages import Matches, MatchState
from .board import safe_color

_MARKS = {"x": "bold #6cb4ff", "o": "bold #ffa94d"}
_PICTURES = {"x": (" ╲ ╱ ", "  ╳  ", " ╱ ╲ "), "o": (" ╭─╮ ", " │ │ ", " ╰─╯ ")}


def standings(state: State, me: int | None, rows: int) -> Text:
    ranked = sorted(state.snakes, key=lambda s: (-s.crowns, not s.alive, -len(s.body)))
    shown = ranked[:rows]
    shown[-1:] = [snake for snake in ranked[rows:] if snake.id == me] or shown[-1:]
    text = Text(no_wrap=True)
    for snake in shown:
        name = set_cell_size(printable(("⚙" if snake.bot else "") + snake.name), 11)
        crowns = f"♛{snake.crowns}" if snake.crowns else ""
        text.append("▶" if snake.id == me else "■", safe_color(snake.color))
        line = f" {name}{crowns:>4}{len(snake.body) if snake.alive else '-':>3}"
        line += f" ♥{snake.health}\n" if snake.health else "\n"
        text.append(line, "bold" if snake.id == me else "" if snake.alive else "dim")
    return text


def food_bearing(state: State, me: int | None) -> str:
    """Which way the nearest food is, since it may be off the screen."""
    heads = [snake.body[0] for snake in state.snakes if snake.id == me and snake.body]
    if not (heads and state.foods):
        return ""
    offsets = ((x - heads[0][0], y - heads[0][1]) for x, y in state.foods)
    dx, dy = min(offsets, key=lambda offset: abs(offset[0]) + abs(offset[1]))
    return f"food {abs(dx)}{'→' if dx > 0 else '←'} {abs(dy)}{'↓' if dy > 0 else '↑'}"


def match_picture(match: MatchState, cursor: int | None) -> Text:
    text = Text(justify="center")
    text.append(f"X {printable(match.x)}", _MARKS["x"]).append("  vs  ")
    text.append(f"O {printable(match.o)}\n\n", _MARKS["o"])
    for row in range(3):
        for line in range(3):
            for cell in range(3 * row, 3 * row + 3):
                mark = match.board[cell]
                picture = _PICTURES.get(mark, ("     ", f"  {cell + 1}  ", "     "))[line]
                edges = "[]" if cell == cursor and line == 1 else "\u00a0\u00a0"
                style = _MARKS.get(mark, "dim") + (" reverse" if cell in (match.line or ()) else "")
                text.append(f"{edges[0]}{picture}{edges[1]}".replace(" ", "\u00a0"), style)
                text.append("│" if cell % 3 < 2 else "\n")
        text.append("───────┼───────┼───────\n" if row < 2 else "")
    return text


def match_verdict(match: MatchState) -> str:
    if match.turn:
        return ""
    return "You win!" if match.winner == match.you else "You lose." if match.winner else "A tie."


def match_status(match: MatchState) -> str:
    if match.turn:
        away = f" (they have {match.away_s} s to reconnect)" if match.away_s else ""
        return ("Your turn" if match.turn == match.you else "Their turn") + away
    if match.away_s:
        return f"{match_verdict(match)} Your opponent left. Space finds another."
    if match.you in match.rematch:
        return "Waiting for their answer..."
    return (
        f"{match_verdict(match)} Space {'accepts the' if match.rematch else 'asks for a'} rematch."
    )


def match_list(room: Matches) -> Text:
    text = Text(f"Matches: {room.count}\n\n", no_wrap=True)
    for match in room.matches:
        board = " ".join(match.board[n : n + 3] for n in (0, 3, 6))
        outcome = "" if match.turn else f"  ({match.winner} won)" if match.winner else "  (tie)"
        text.append(printable(f"{board}  {match.x} vs {match.o}{outcome}") + "\n")
    return text.append(printable(f"{room.waiting} is waiting") if room.waiting else "")
