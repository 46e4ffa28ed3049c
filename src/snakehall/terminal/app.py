"""The screen for `play`, `watch`, `solo` and `replay`."""

import asyncio
import math
import signal
import sys
import time
from collections.abc import Callable, Sequence
from typing import ClassVar, Protocol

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
from ..quoting import printable
from ..replays.state import Crown, Death, Restart, State
from ..rooms.notices import Joined, Refusal
from ..rooms.snake.messages import Died, Finished, Respawn, Turn
from ..rooms.tictactoe.messages import (
    Again,
    AskForBot,
    Click,
    Matches,
    MatchState,
    OpponentLeft,
    Waiting,
)
from . import panels
from .board import GROUND, SnakeBoard

# The key that made the last move is often pressed twice. For this long, it asks for no rematch.
REMATCH_AFTER_S = 1.0


def _bind(letter: str, action: str, *keys: str) -> Binding:
    """A letter works with Caps Lock too."""
    return Binding(",".join((letter, letter.upper(), *keys)), action, priority=True)


class Source(Protocol):
    """Where the game comes from: a server, a solo game or a replay."""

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
        *(Binding(str(cell + 1), f"click({cell})") for cell in range(9)),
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
        self._cursor = 4
        self._confirmed_at = -math.inf
        self._news = ""
        self._board = SnakeBoard()
        self._snake_screen = Horizontal(self._board, standings := Static(id="standings"))
        self._standings = standings
        self._top, self._bottom = Static(id="top"), Static(id="bottom")
        self._match_screen, self._printed = Static(id="match"), Static(id="printed")
        self._in_games = False

    @property
    def _my_id(self) -> int | None:
        return self._me.id if self._me else None

    def compose(self) -> ComposeResult:
        yield from (self._top, self._snake_screen, self._match_screen, self._printed, self._bottom)

    def on_mount(self) -> None:
        self.set_interval(0.25, self._show_bars)
        self.run_worker(self._follow())

    async def _follow(self) -> None:
        while True:
            self._receive(await self._inbox.get())

    def action_steer(self, direction: int) -> None:
        if self._match:
            self._cursor = (self._cursor + (6, 1, 3, 8)[direction]) % 9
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
        if (match := self._match) and match.turn == match.you and match.board[cell] == ".":
            self._source.send(Click(cell))

    def action_letter(self, letter: str) -> None:
        if letter in self.letters:
            self.letters[letter]()
            self._show_bars()

    def action_ask_for_bot(self) -> None:
        if self._source.playing and not (self._is_snake or self._match):
            self._source.send(AskForBot())

    def _receive(self, message: Outbound) -> None:
        match message:
            case Hello(rules=rules):
                self._board.wraps = isinstance(rules, SnakeRules) and rules.edges == "wrap"
                self._in_games = isinstance(rules, SnakeRules) and rules.last_snake_wins
                self._me = self._match = None
            case Joined():
                self._me = message
            case State():
                self._show_state(message)
            case MatchState():
                self._match, self._news = message, panels.match_status(message)
                self._show_text(panels.match_picture(message, self._cursor))
            case Matches() if not self._source.playing:
                self._show_text(panels.match_list(message))
            case Waiting():
                self._match, self._news = None, ""
                self._show_text(Text("Waiting for an opponent..."))
            case OpponentLeft():
                verdict = panels.match_verdict(self._match) if self._match else ""
                self._match = None
                self._news = f"{verdict} Your opponent left. Space finds another.".lstrip()
            case _:
                self._tell_news(message)
        self._show_bars()

    def _tell_news(self, message: Outbound) -> None:
        match message:
            case Death(name, cause) if self.letters or not self._dead:
                mine = self._me is not None and name == self._me.name
                self._news = f"{tell_death(None if mine else name, cause)}."
                self._dead |= mine
            case Died():
                self._news, self._dead = "You died.", True
            case Crown(name) if not self._dead:
                self._news = f"♛ {name} wins a crown."
            case Restart(winners):
                self._news = f"♛ {' and '.join(winners)} won! Everyone starts again."
            case Finished(won):
                self._news = "You win!" if won else "Someone else won."
            case Refusal(msg=msg, hint=hint, reason=reason):
                self._news = reason or hint or msg

    def _show_state(self, state: State) -> None:
        self._state, me = state, self._my_id
        alive = any(snake.id == me and snake.alive for snake in state.snakes)
        if alive and self._dead:
            self._news = ""
        self._dead = me is not None and not alive
        self._board.show(state, me)
        self._standings.update(panels.standings(state, me, max(self.size.height - 2, 1)))

    def _show_text(self, text: Text) -> None:
        self._is_snake = self._snake_screen.display = False
        self._match_screen.display = True
        self._match_screen.update(text)

    def _show_bars(self) -> None:
        source, state = self._source, self._state
        facts = [source.title]
        if not source.online:
            facts.append("reconnecting...")
        elif source.latency_ms is not None:
            facts.append(f"{source.latency_ms:.0f} ms")
        if state:
            facts.append(str(state.status.round or ""))
            facts.append("paused" * state.status.paused)
            facts.append(panels.food_bearing(state, self._my_id))
        self._top.update(Text(printable("  ·  ".join(filter(None, facts))), no_wrap=True))
        keys = self._keys if self._is_snake else "1-9 or arrows, Enter  b bot  q quit"
        if self._dead and not self.letters:
            keys = "You are in the next game." if self._in_games else "Space plays again, q quits."
        if self.printed:
            self._printed.display = True
            self._printed.update(Text("\n".join(list(self.printed)[-7:]), no_wrap=True))
        news = printable(self._news)
        line = Text.assemble((news, "bold #ffd24d"), "  " if news else "", keys, no_wrap=True)
        self._bottom.update(line)


async def show_when_ready(
    source: Source, keys: str, attach: Callable[[GameApp], None] = lambda _: None
) -> None:
    """The screen opens on the first message, so a server that is not there costs one line."""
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
            running.add_done_callback(lambda _: app.exit())
            loop = asyncio.get_running_loop()
            signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(app.exit))
            await app.run_async()
            if app.return_code:
                sys.exit(app.return_code)
        if running.done():
            running.result()
    finally:
        running.cancel()
