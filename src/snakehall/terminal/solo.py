"""The game for one: on the screen, or as plain pictures."""

import asyncio
import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, redirect_stdout
from queue import SimpleQueue
from threading import Thread

from ..brains.directions import Direction
from ..brains.house_bots import Brain
from ..client.solo import Solo
from ..games.snake.board import HEADINGS, Heading
from ..protocols.temper import solo_picture
from ..protocols.wire import Outbound, Said
from ..rooms.notices import Joined, Refusal
from ..rooms.snake.messages import Finished, Respawn, Turn

_KEYS = dict(zip(b"w d s a W D S A \x1b[A \x1b[C \x1b[B \x1b[D".split(), HEADINGS * 3, strict=True))


class SoloSource:
    playing = online = True
    latency_ms: float | None = None

    def __init__(self, new_game: Callable[[], Solo], tick_ms: int) -> None:
        self.solo = new_game()
        self.brain: Brain | None = None
        self.reports: list[str] = []
        self.title = "solo"
        self._new_game = new_game
        self._tick_s = tick_ms / 1000
        self._again = asyncio.Event()
        self._reports_shown = 0

    async def run(self, receive: Callable[[Outbound], None]) -> None:
        receive(Joined(0, "you"))
        while True:
            self.title = f"solo  ·  score {self.solo.score}"
            receive(self.solo.state)
            if self.solo.over:
                if self.solo.state.snakes[0].alive:
                    receive(Finished(won=True))
                self._again.clear()
                await self._again.wait()
                self.solo = self._new_game()
                continue
            await asyncio.gather(asyncio.sleep(self._tick_s), self._think(receive))
            for event in self.solo.step():
                receive(event)

    def send(self, message: Said) -> None:
        if isinstance(message, Turn) and not self.brain:
            self.solo.press(message.direction)
        elif isinstance(message, Respawn):
            self._again.set()

    async def _think(self, receive: Callable[[Outbound], None]) -> None:
        if brain := self.brain:
            answer: Future[Direction | None] = Future()
            answer.set_running_or_notify_cancel()
            game = self.solo.game
            # A daemon, so that q still quits if the brain never returns.
            Thread(target=lambda: answer.set_result(brain(game)), daemon=True).start()
            answered = asyncio.wrap_future(answer)
            while not answered.done():  # a brain that is stuck is reported meanwhile
                await asyncio.wait([answered], timeout=0.5)
                for report in self.reports[self._reports_shown :]:
                    receive(Refusal("brain", "", " ".join(report.split())))
                    self._reports_shown += 1
            self.solo.turn(answered.result())


def play_plainly(solo: Solo, brain: Brain | None, tick_ms: int) -> None:
    """Standard output gets the pictures and the score, byte for byte, and nothing else."""
    out = sys.stdout.buffer
    with redirect_stdout(sys.stderr), _keyboard(wanted=brain is None) as keys:
        while not solo.over:
            due = time.monotonic() + tick_ms / 1000
            if brain:
                solo.turn(brain(solo.game))
            time.sleep(max(due - time.monotonic(), 0))
            while not keys.empty():
                solo.press(keys.get())
            solo.step()
            out.write(solo_picture(solo.state, solo.over))
            out.flush()
    out.write(b"Final score: %d\n" % solo.score)
    out.flush()


@contextmanager
def _keyboard(wanted: bool) -> Iterator[SimpleQueue[Heading]]:
    """Keys as they are pressed; on Windows, or from a pipe, as they arrive."""
    keys: SimpleQueue[Heading] = SimpleQueue()

    def read() -> None:
        while data := os.read(0, 64):
            for key in re.findall(b"|".join(map(re.escape, _KEYS)), data):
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
