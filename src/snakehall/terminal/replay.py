"""A replay file as a source of the game."""

import asyncio
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from ..games.snake.board import Heading
from ..mistakes import MistakeError
from ..protocols.wire import Hello, Outbound, Said
from ..rooms.snake.frames import State
from ..rooms.snake.messages import Respawn, Turn
from ..rooms.snake.replays import Header, play_back

KEYS = "Space pause  ← → step  ↑ ↓ speed  q quit"
_REWIND_TICKS = 1000


class ReplaySource:
    playing = online = True  # so that the keys reach it
    latency_ms: float | None = None

    def __init__(self, path: Path) -> None:
        self.title = path.name
        self._path = path
        self._speed = 1.0
        self._paused = False
        self._steps: asyncio.Queue[int] = asyncio.Queue()
        self._seen: deque[State] = deque(maxlen=_REWIND_TICKS)
        self._back = 0  # how far behind the newest of those the screen is

    async def run(self, receive: Callable[[Outbound], None]) -> None:
        try:
            with self._path.open("rb") as file:
                for message in play_back(file):
                    if isinstance(message, Header):
                        receive(Hello(1, message.room, "snake", message.rules))
                    elif isinstance(message, State):
                        self._seen.append(message)
                        await self._linger(receive)
                    else:
                        receive(message)
        except OSError as error:
            raise MistakeError(f"{self._path}: {error.strerror}.") from None
        except MistakeError as error:
            raise MistakeError(f"{self._path}: {error}.") from None
        while True:
            self._paused = True
            await self._linger(receive)

    def send(self, message: Said) -> None:
        match message:
            case Respawn():
                self._paused = not self._paused
                self._steps.put_nowait(0)
            case Turn(Heading.UP | Heading.DOWN as way):
                self._speed = min(max(self._speed * (2 if way is Heading.UP else 0.5), 0.25), 16)
                self._steps.put_nowait(0)
            case Turn(way):
                self._paused = True
                self._steps.put_nowait(1 if way is Heading.RIGHT else -1)

    async def _linger(self, receive: Callable[[Outbound], None]) -> None:
        """Shows what has been read, until the next tick is wanted."""
        self._back = 0
        while self._back >= 0:
            state = self._seen[-1 - self._back]
            self.title = (
                f"replay  ·  tick {state.tick}  ·  "
                f"{'paused' if self._paused else f'{self._speed:g}x'}"
            )
            receive(state)
            step = 1
            tick_s = min(max(state.status.tick_ms, 5), 60_000) / 1000 / self._speed
            with suppress(TimeoutError):
                step = await asyncio.wait_for(self._steps.get(), None if self._paused else tick_s)
            self._back = min(self._back - step, len(self._seen) - 1)
