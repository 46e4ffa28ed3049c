"""A game with no server: on the screen, or as plain pictures."""

import asyncio
import os
import re
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from queue import SimpleQueue
from threading import Thread

from ..games.snake.board import Heading
from ..match.match import YOU
from ..mistakes import MistakeError
from ..players.console import Console
from ..protocols.temper import solo_picture
from ..protocols.wire import Hello, Outbound, Said
from ..rooms.notices import Joined
from ..rooms.snake.messages import Finished, Respawn, Turn
from ..wording.quoting import printable
from .app import GameApp, show_when_ready
from .practice import Practice

# WASD in either case, and what a terminal sends for the arrows.
_KEYS = {
    **dict.fromkeys([b"w", b"W", b"\x1b[A"], Heading.UP),
    **dict.fromkeys([b"d", b"D", b"\x1b[C"], Heading.RIGHT),
    **dict.fromkeys([b"s", b"S", b"\x1b[B"], Heading.DOWN),
    **dict.fromkeys([b"a", b"A", b"\x1b[D"], Heading.LEFT),
}
_ANY_KEY = re.compile(b"|".join(map(re.escape, _KEYS)))


class ScreenConsole(Console):
    """Sends what brains print to a pane under the board, and to the terminal at the end."""

    captures = True

    def __init__(self) -> None:
        super().__init__()
        self.lines: deque[str] = deque(maxlen=200)
        self.app: GameApp | None = None

    def show(self, text: str) -> None:
        self.lines += map(printable, text.expandtabs().splitlines())

    def print_all(self) -> None:
        for line in self.lines:
            super().show(line)

    @contextmanager
    def lend_terminal(self) -> Iterator[None]:
        with ExitStack() as lent:
            if app := self.app:
                suspended = app.suspend()
                app.call_from_thread(suspended.__enter__)
                lent.callback(app.call_from_thread, suspended.__exit__, None, None, None)
            yield


def play_on_screen(practice: Practice, console: ScreenConsole, tick_ms: int) -> None:
    source = SoloSource(practice, console, tick_ms)
    keys = "Space pause or play again  n step  q quit"
    if practice.by_hand:
        keys = f"arrows or WASD steer  {keys}"
    asyncio.run(show_when_ready(source, keys, source.attach))


class SoloSource:
    """Stands in for a server, so that the terminal client can show a practice game."""

    playing = True
    online = True
    latency_ms: float | None = None

    def __init__(self, practice: Practice, console: ScreenConsole, tick_ms: int) -> None:
        self.title = "solo"
        self._practice = practice
        self._console = console
        self._tick_s = tick_ms / 1000
        # A coiled snake may start two cells from a wall, so it waits for the first key.
        self._starts_paused = practice.by_hand and practice.rules.spawn == "coiled"
        self._paused = self._starts_paused
        self._wake = asyncio.Event()

    def attach(self, app: GameApp) -> None:
        self._console.app = app
        app.printed = self._console.lines
        app.letters = {"p": self._toggle_pause, "n": self._step}

    async def run(self, receive: Callable[[Outbound], None]) -> None:
        practice = self._practice
        receive(Hello(1, "solo", "snake", practice.rules))
        receive(Joined(0, YOU))
        while True:
            self._retitle()
            receive(practice.state)
            if practice.over and practice.alive:
                receive(Finished(won=True))
            if practice.over or self._paused:
                self._wake.clear()
                await self._wake.wait()
            if practice.over:
                practice.start()
                self._paused = self._paused or self._starts_paused
                continue
            await asyncio.gather(asyncio.sleep(0 if self._paused else self._tick_s), self._think())
            for event in practice.step():
                receive(event)

    def send(self, message: Said) -> None:
        """Take a key, as the message that it would send to a server. Space is a Respawn."""
        match message:
            case Respawn() if self._practice.over:
                self._wake.set()
            case Respawn():
                self._toggle_pause()
            case Turn(direction) if self._practice.by_hand:
                self._practice.press(direction)
                if self._paused:
                    self._toggle_pause()
            case Turn(Heading.RIGHT):
                self._step()

    def _retitle(self) -> None:
        facts = ["solo"]
        if not self._practice.rules.always_grows:  # the score counts food
            facts.append(f"score {self._practice.score}")
        facts.append(f"tick {self._practice.state.tick}")
        if self._paused:
            facts.append("paused")
        self.title = "  ·  ".join(facts)

    def _toggle_pause(self) -> None:
        self._paused = not self._paused
        self._retitle()
        if not (self._paused or self._practice.over):
            self._wake.set()

    def _step(self) -> None:
        self._paused = True
        if not self._practice.over:
            self._wake.set()

    async def _think(self) -> None:
        thought: Future[None] = Future()

        def think() -> None:
            try:
                self._practice.think()
                thought.set_result(None)
            except KeyboardInterrupt:
                thought.set_exception(MistakeError("Stopped from the debugger."))

        thought.set_running_or_notify_cancel()
        Thread(target=think, daemon=True).start()  # a daemon, so that q quits a brain that is stuck
        await asyncio.wrap_future(thought)


def play_plainly(solo: Practice, tick_ms: int) -> None:
    """Write the pictures and the score to standard output, byte for byte, and nothing else."""
    out = sys.stdout.buffer
    with _keyboard(wanted=solo.by_hand) as keys:
        while not solo.over:
            due = time.monotonic() + tick_ms / 1000
            solo.think()
            time.sleep(max(due - time.monotonic(), 0))
            while not keys.empty():
                solo.press(keys.get())
            solo.step()
            out.write(solo_picture(solo.state, solo.score, solo.over))
            out.flush()
    out.write(b"Final score: %d\n" % solo.score)
    out.flush()


@contextmanager
def _keyboard(wanted: bool) -> Iterator[SimpleQueue[Heading]]:
    """Queue keys as they are pressed. On Windows, or from a pipe, they come a line at a time."""
    keys: SimpleQueue[Heading] = SimpleQueue()

    def read() -> None:
        while data := os.read(0, 64):
            for key in _ANY_KEY.findall(data):
                keys.put(_KEYS[key])

    with ExitStack() as restore:
        if wanted and sys.platform != "win32" and os.isatty(0):
            import termios
            import tty

            restore.callback(termios.tcsetattr, 0, termios.TCSAFLUSH, termios.tcgetattr(0))
            tty.setcbreak(0)
        if wanted:
            Thread(target=read, daemon=True).start()
        yield keys
