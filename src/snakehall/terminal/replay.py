"""A replay file as a source of the game."""

import asyncio
import bisect
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from ..games.snake.board import Heading
from ..mistakes import MistakeError
from ..protocols.wire import Hello, Outbound, Said
from ..quoting import quote
from ..replays.files import Header, play_back
from ..replays.state import Death, State
from ..rooms.notices import Joined
from ..rooms.snake.messages import Respawn, Turn
from ..suggestions import suggest
from .app import GameApp

KEYS = "Space pause  ← → step  ↑ ↓ speed  p n deaths  q quit"
_KEPT_STATES = 1000


class ReplaySource:
    """It keeps a window of states, and reads the file again to go back beyond that."""

    playing = online = True  # so that the keys reach it
    latency_ms: float | None = None

    def __init__(self, path: Path, tick: int | None = None, follow: str | None = None) -> None:
        self.title = path.name
        self._path, self._follow = path, follow
        self._speed, self._paused = 1.0, tick is not None
        self._ticks: list[int] = []
        self._deaths: list[int] = []  # the places of the states that show one
        self._window: dict[int, tuple[list[Outbound], State]] = {}
        self._wake = asyncio.Event()
        names = self._survey()
        if follow is not None and follow not in names:
            raise MistakeError(f"{path} has no snake {quote(follow)}. {suggest(follow, names)}")
        self._at = min(bisect.bisect_left(self._ticks, tick or 0), len(self._ticks) - 1)

    def attach(self, app: GameApp) -> None:
        app.letters = {"p": partial(self._jump, -1), "n": partial(self._jump, 1)}

    async def run(self, receive: Callable[[Outbound], None]) -> None:
        receive(Hello(1, self._header.room, "snake", self._header.rules))
        while True:
            events, state = self._load(self._at)
            self._paused |= self._at == len(self._ticks) - 1
            pace = "paused" if self._paused else f"{self._speed:g}x"
            self.title = f"replay  ·  tick {state.tick}  ·  {pace}  ·  {self._timeline()}"
            followed = [Joined(s.id, s.name) for s in state.snakes if s.name == self._follow]
            for message in *followed, *events, state:
                receive(message)
            self._wake.clear()
            tick_s = min(max(state.status.tick_ms, 5), 60_000) / 1000 / self._speed
            try:
                await asyncio.wait_for(self._wake.wait(), None if self._paused else tick_s)
            except TimeoutError:
                self._at += 1

    def send(self, message: Said) -> None:
        match message:
            case Respawn():
                self._paused = not self._paused
            case Turn(Heading.UP | Heading.DOWN as way):
                self._speed = min(max(self._speed * (2 if way is Heading.UP else 0.5), 0.25), 16)
            case Turn(way):
                self._go(self._at + (1 if way is Heading.RIGHT else -1))
        self._wake.set()

    def _go(self, place: int) -> None:
        self._at, self._paused = max(0, min(place, len(self._ticks) - 1)), True
        self._wake.set()

    def _jump(self, way: int) -> None:
        beyond = [place for place in self._deaths if (place - self._at) * way > 0]
        self._go(min(beyond, key=lambda place: abs(place - self._at), default=self._at))

    def _timeline(self, width: int = 24) -> str:
        marks = {place * width // len(self._ticks): "x" for place in self._deaths}
        marks[self._at * width // len(self._ticks)] = "●"
        return "".join(marks.get(n, "─") for n in range(width))

    def _survey(self) -> dict[str, None]:
        """Returns the names in it."""
        names: dict[str, None] = {}
        for place, (events, state) in enumerate(self._read()):
            self._ticks.append(state.tick)
            names |= dict.fromkeys(snake.name for snake in state.snakes)
            if any(isinstance(event, Death) for event in events):
                self._deaths.append(place)
        return names

    def _load(self, place: int) -> tuple[list[Outbound], State]:
        if place not in self._window:
            first = max(place - _KEPT_STATES // 4, 0)
            self._window = dict(islice(enumerate(self._read()), first, first + _KEPT_STATES))
        return self._window[place]

    def _read(self) -> Iterator[tuple[list[Outbound], State]]:
        """A damaged file plays as far as it goes."""
        events: list[Outbound] = []
        try:
            with self._path.open("rb") as file:
                for message in play_back(file):
                    if isinstance(message, Header):
                        self._header = message
                    elif isinstance(message, State):
                        yield events, message
                        events = []
                    else:
                        events.append(message)
        except OSError as error:
            raise MistakeError(f"{self._path}: {error.strerror}.") from None
        except MistakeError as error:
            if not self._ticks:
                raise MistakeError(f"{self._path}: {error}.") from None
