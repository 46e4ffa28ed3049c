"""The screen for `play`, `watch`, `solo` and `replay`.

A `Source` feeds the screen the same messages that a server would send, and is sent the player's
moves in return. The screen starts out showing snake, and changes to tic-tac-toe on that game's
first message. A bar at the top gives facts, and one at the bottom gives news and the keys.
"""

import asyncio
import math
import signal
import sys
import time
from collections.abc import Callable, Sequence
from typing import ClassVar, Protocol

from msgspec import Struct
from rich.text import Text
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Static

from ..games.snake.board import HEADINGS
from ..games.snake.causes import tell_death
from ..games.snake.rules import SnakeRules
from ..mistakes import MistakeError
from ..protocols.wire import Hello, Outbound, Said
from ..replays.state import Crown, Death, Restart, State
from ..rooms.notices import Joined, Refusal
from ..rooms.snake.messages import Died, Draw, DroppedOut, Finished, Respawn, Turn
from ..rooms.tictactoe.messages import (
    Again,
    AskForBot,
    Click,
    Matches,
    MatchState,
    OpponentLeft,
    Waiting,
)
from ..wording.quoting import printable
from . import panels
from .board import GROUND, SnakeBoard

# The key that made the last move is often pressed twice. For this long, it asks for no rematch.
REMATCH_AFTER_S = 1.0

_BARS_REFRESH_S = 0.25
_BAR_ROWS = 2
_PRINTED_LINES = 7  # as many as fit in #printed
_MATCH_CELLS = 9
_MIDDLE_CELL = 4
_CURSOR_STEPS = (-3, 1, 3, -1)  # through a match's cells: up, right, down and left


def _bind(letter: str, action: str, *other_keys: str) -> Binding:
    """Bind an action to a letter, with or without Caps Lock, and to any other keys."""
    keys = [letter, letter.upper(), *other_keys]
    return Binding(",".join(keys), action, priority=True)


class News(Struct, frozen=True):
    """A source's own words for the bottom bar."""

    text: str


class Source(Protocol):
    """A source is where the game comes from: a server, a solo game or a replay."""

    title: str
    playing: bool
    online: bool
    latency_ms: float | None

    async def run(self, receive: Callable[[Outbound], None]) -> None: ...

    def send(self, message: Said) -> None: ...


class GameApp(App[None]):
    CSS = f"""
    Screen {{ background: {GROUND}; }}
    #top, #bottom {{ height: 1; padding: 0 1; background: #1b2638; }}
    SnakeBoard {{ width: 1fr; height: 1fr; }}
    #printed {{ height: 8; padding: 0 1; border-top: solid #2c3b54; display: none; }}
    #standings {{ width: 27; padding-left: 1; }}
    #match {{ height: 1fr; content-align: center middle; text-align: center; display: none; }}
    """
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [
        _bind("w", "steer(0)", "up"),
        _bind("d", "steer(1)", "right"),
        _bind("s", "steer(2)", "down"),
        _bind("a", "steer(3)", "left"),
        _bind("r", "confirm", "space", "enter"),
        _bind("b", "ask_for_bot"),
        _bind("p", "letter('p')"),
        _bind("n", "letter('n')"),
        _bind("q", "quit", "escape", "ctrl+c"),
        *(Binding(str(cell + 1), f"click({cell})") for cell in range(_MATCH_CELLS)),
    ]

    def __init__(self, source: Source, inbox: asyncio.Queue[Outbound], keys: str) -> None:
        """`keys` is the help line for snake."""
        super().__init__()
        self.letters: dict[str, Callable[[], None]] = {}  # what p and n do, if anything
        self.printed: Sequence[str] = ()  # by brains
        self._source = source
        self._inbox = inbox
        self._keys = keys
        self._me: Joined | None = None
        self._state: State | None = None
        self._match: MatchState | None = None
        self._is_snake = True
        self._dead = False
        self._waits_for_next_game = False  # when dead, instead of respawning
        self._has_hunger = False
        self._cursor = _MIDDLE_CELL
        self._confirmed_at = -math.inf
        self._news = ""

        self._top = Static(id="top")
        self._board = SnakeBoard()
        self._standings = Static(id="standings")
        self._snake_screen = Horizontal(self._board, self._standings)
        self._match_screen = Static(id="match")
        self._printed = Static(id="printed")
        self._bottom = Static(id="bottom")

    @property
    def _my_id(self) -> int | None:
        return self._me.id if self._me else None

    def compose(self) -> ComposeResult:
        yield self._top
        yield self._snake_screen
        yield self._match_screen
        yield self._printed
        yield self._bottom

    def on_mount(self) -> None:
        self.set_interval(_BARS_REFRESH_S, self._show_bars)
        self.run_worker(self._follow())

    async def _follow(self) -> None:
        while True:
            self._receive(await self._inbox.get())

    def action_steer(self, direction: int) -> None:
        if self._match:
            self._cursor = (self._cursor + _CURSOR_STEPS[direction]) % _MATCH_CELLS
            self._show_text(panels.match_picture(self._match, self._cursor))
        elif self._source.playing and self._is_snake:
            self._source.send(Turn(HEADINGS[direction], queued=True))

    def action_confirm(self) -> None:
        if self._match and self._match.turn:
            self._confirmed_at = time.monotonic()
            self.action_click(self._cursor)
        elif self._source.playing and time.monotonic() - self._confirmed_at >= REMATCH_AFTER_S:
            self._source.send(Respawn() if self._is_snake else Again())

    def action_click(self, cell: int) -> None:
        match = self._match
        if match and match.turn == match.you and match.board[cell] == ".":
            self._source.send(Click(cell))

    def action_letter(self, letter: str) -> None:
        if letter in self.letters:
            self.letters[letter]()
            self._show_bars()

    def action_ask_for_bot(self) -> None:
        if self._source.playing and not self._is_snake and not self._match:
            self._source.send(AskForBot())

    def _receive(self, message: Outbound) -> None:
        match message:
            case Hello():
                self._start_afresh(message)
            case Joined():
                self._me = message
            case State():
                self._show_state(message)
            case MatchState():
                self._match = message
                self._news = panels.match_status(message)
                self._show_text(panels.match_picture(message, self._cursor))
            case Matches() if not self._source.playing:
                self._show_text(panels.match_list(message))
            case Waiting():
                self._match = None
                self._news = ""
                self._show_text(Text("Waiting for an opponent..."))
            case OpponentLeft():
                verdict = panels.match_verdict(self._match) if self._match else ""
                self._match = None
                self._news = f"{verdict} Your opponent left. Space finds another.".lstrip()
            case _:
                self._tell_news(message)
        self._show_bars()

    def _start_afresh(self, hello: Hello) -> None:
        rules = hello.rules
        self._board.wraps = isinstance(rules, SnakeRules) and rules.edges == "wrap"
        self._waits_for_next_game = isinstance(rules, SnakeRules) and rules.last_snake_wins
        self._has_hunger = isinstance(rules, SnakeRules) and rules.has_hunger
        self._me = None
        self._match = None

    def _tell_news(self, message: Outbound) -> None:
        """Put an event in the bottom bar. In a live game, the player's own death stays there."""
        match message:
            case Death(name, cause) if self.letters or not self._dead:
                mine = self._me is not None and name == self._me.name
                self._news = f"{tell_death(None if mine else name, cause)}."
                if mine:
                    self._dead = True
            case Died():
                self._news = "You died."
                self._dead = True
            case Crown(name) if not self._dead:
                self._news = f"♛ {name} wins a crown."
            case Restart(winners):
                self._news = f"♛ {' and '.join(winners)} won! Everyone starts again."
            case DroppedOut(name) if not self._dead:
                self._news = f"{name} dropped out."
            case Draw():
                self._news = "A draw! Everyone starts again."
            case Finished(won):
                self._news = "You win!" if won else "Someone else won."
            case News(text):
                self._news = text
            case Refusal(msg=msg, hint=hint, reason=reason):
                self._news = reason or hint or msg

    def _show_state(self, state: State) -> None:
        self._state = state
        me = self._my_id
        alive = any(snake.id == me and snake.alive for snake in state.snakes)
        if alive and self._dead:
            self._news = ""
        self._dead = me is not None and not alive
        self._board.show(state, me)
        rows = max(self.size.height - _BAR_ROWS, 1)
        self._standings.update(panels.standings(state, me, rows, self._has_hunger))

    def _show_text(self, text: Text) -> None:
        """Show some text of tic-tac-toe's in place of the snake board."""
        self._is_snake = False
        self._snake_screen.display = False
        self._match_screen.display = True
        self._match_screen.update(text)

    def _show_bars(self) -> None:
        facts = "  ·  ".join(self._facts())
        self._top.update(Text(printable(facts), no_wrap=True))

        if self.printed:
            last_lines = list(self.printed)[-_PRINTED_LINES:]
            self._printed.display = True
            self._printed.update(Text("\n".join(last_lines), no_wrap=True))

        bottom = Text(no_wrap=True)
        if news := printable(self._news):
            bottom.append(news, "bold #ffd24d")
            bottom.append("  ")
        bottom.append(self._help_line())
        self._bottom.update(bottom)

    def _facts(self) -> list[str]:
        source = self._source
        facts = [source.title]
        if not source.online:
            facts.append("reconnecting...")
        elif source.latency_ms is not None:
            facts.append(f"{source.latency_ms:.0f} ms")
        if state := self._state:
            if state.status.round:
                facts.append(str(state.status.round))
            if state.status.paused:
                facts.append("paused")
            facts.append(panels.food_bearing(state, self._my_id))
        return [fact for fact in facts if fact]

    def _help_line(self) -> str:
        if self._dead and not self.letters:
            if self._waits_for_next_game:
                return "You are in the next game."
            return "Space plays again, q quits."
        if self._is_snake:
            return self._keys
        return "1-9 or arrows, Enter  b bot  q quit"


async def show_when_ready(
    source: Source, keys: str, attach: Callable[[GameApp], None] = lambda _: None
) -> None:
    """Run a source, and show it until it ends or the player quits.

    The screen opens only on the first message, so a server that is not there costs one line.
    """
    inbox: asyncio.Queue[Outbound] = asyncio.Queue()
    arrived = asyncio.Event()

    def receive(message: Outbound) -> None:
        inbox.put_nowait(message)
        arrived.set()

    running = asyncio.create_task(source.run(receive))
    running.add_done_callback(lambda _: arrived.set())
    try:
        await arrived.wait()
        if not running.done():
            if not (sys.stdin.isatty() and sys.stdout.isatty()):
                raise MistakeError("This command needs a terminal.")
            app = GameApp(source, inbox, keys)
            attach(app)
            await _run_screen(app, running)
        if running.done():
            running.result()  # raises whatever ended the source
    finally:
        running.cancel()


async def _run_screen(app: GameApp, running: asyncio.Task[None]) -> None:
    """Show the app until the player quits, its source stops running, or SIGTERM comes."""
    running.add_done_callback(lambda _: app.exit())
    loop = asyncio.get_running_loop()
    signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(app.exit))
    await app.run_async()
    if app.return_code:
        sys.exit(app.return_code)
