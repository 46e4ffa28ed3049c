"""A replay file as a source of the game.

The file is read through once, to note each state's tick and where the deaths are. After that only
a window of states is kept in memory, and the file is read again to move beyond it. A state's
*place* is its position in the file, counted from 0.
"""

import asyncio
import bisect
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ..games.snake.board import Heading
from ..mistakes import MistakeError
from ..protocols.wire import Hello, Outbound, Said
from ..replays.any_file import play_back_any
from ..replays.battlesnake_file import Vanished, Verdict
from ..replays.files import Header
from ..replays.state import Death, State
from ..rooms.notices import Joined
from ..rooms.snake.messages import Respawn, Turn
from ..wording.quoting import quote
from ..wording.suggestions import suggest
from .app import GameApp, News

KEYS = "Space pause  ← → step  ↑ ↓ speed  p n deaths  q quit"

_WINDOW_STATES = 1000
_STATES_KEPT_BEHIND = 250  # so that stepping back does not read the file again at once
_SLOWEST_SPEED = 0.25
_FASTEST_SPEED = 16
# A file may claim any length of tick.
_SHORTEST_TICK_MS = 5
_LONGEST_TICK_MS = 60_000
_TIMELINE_WIDTH = 24


class _Scene(NamedTuple):
    """A scene is one state, with the events that led up to it."""

    events: list[Outbound]
    state: State


class ReplaySource:
    # The screen sends keys only to a source that is playing.
    playing = True
    online = True
    latency_ms: float | None = None

    def __init__(self, path: Path, tick: int | None = None, follow: str | None = None) -> None:
        self.title = path.name
        self._path = path
        self._follow = follow
        self._speed = 1.0
        self._paused = tick is not None
        self._ticks: list[int] = []  # by place
        self._death_places: list[int] = []
        self._window: dict[int, _Scene] = {}  # by place
        self._verdict: Verdict | None = None
        self._damage = ""  # why the file cannot be read to its end
        self._wake = asyncio.Event()
        names = self._survey()
        if follow is not None and follow not in names:
            raise MistakeError(f"{path} has no snake {quote(follow)}. {suggest(follow, names)}")
        first_place = 0 if tick is None else bisect.bisect_left(self._ticks, tick)
        self._place = min(first_place, self._last_place)

    @property
    def _last_place(self) -> int:
        return len(self._ticks) - 1

    def attach(self, app: GameApp) -> None:
        app.letters = {"p": self._go_to_previous_death, "n": self._go_to_next_death}

    def check_whole(self) -> None:
        """Raise MistakeError if the file is damaged. The screen may have had no room to say why."""
        if self._damage:
            raise MistakeError(f"{self._path}: {self._damage}.")

    async def run(self, receive: Callable[[Outbound], None]) -> None:
        receive(Hello(protocol=1, room=self._header.room, game="snake", rules=self._header.rules))
        while True:
            scene = self._load(self._place)
            if self._place == self._last_place:
                self._paused = True
            self._show(scene, receive)
            self._wake.clear()
            wait_s = None if self._paused else self._tick_s(scene.state)
            try:
                await asyncio.wait_for(self._wake.wait(), wait_s)
            except TimeoutError:
                self._place += 1

    def send(self, message: Said) -> None:
        """Take the keys that would steer a snake as the replay's controls."""
        match message:
            case Respawn():
                self._paused = not self._paused
            case Turn(Heading.UP):
                self._speed = min(self._speed * 2, _FASTEST_SPEED)
            case Turn(Heading.DOWN):
                self._speed = max(self._speed / 2, _SLOWEST_SPEED)
            case Turn(Heading.RIGHT):
                self._go_to(self._place + 1)
            case Turn(Heading.LEFT):
                self._go_to(self._place - 1)
        self._wake.set()

    def _show(self, scene: _Scene, receive: Callable[[Outbound], None]) -> None:
        pace = "paused" if self._paused else f"{self._speed:g}x"
        title = self._header.title or "replay"
        self.title = f"{title}  ·  tick {scene.state.tick}  ·  {pace}  ·  {self._timeline()}"
        for snake in scene.state.snakes:
            if snake.name == self._follow:
                receive(Joined(snake.id, snake.name))  # the screen follows the player's own snake
        for event in scene.events:
            receive(event)
        receive(scene.state)
        if news := self._word_news(scene):
            receive(News(news))

    def _word_news(self, scene: _Scene) -> str:
        """Say what the screen cannot tell from a scene's events, such as how the file ends."""
        is_last = self._place == self._last_place
        if is_last and self._damage:
            return f"The file is damaged: {self._damage}."
        news = [f"{event.name} died." for event in scene.events if isinstance(event, Vanished)]
        if is_last and self._verdict:
            if self._verdict.winner:
                news.append(f"{self._verdict.winner} won.")
            elif self._verdict.is_draw:
                news.append("It is a draw.")
        return " ".join(news)

    def _tick_s(self, state: State) -> float:
        tick_ms = min(max(state.status.tick_ms, _SHORTEST_TICK_MS), _LONGEST_TICK_MS)
        return tick_ms / 1000 / self._speed

    def _go_to(self, place: int) -> None:
        self._place = max(0, min(place, self._last_place))
        self._paused = True
        self._wake.set()

    def _go_to_previous_death(self) -> None:
        earlier = [place for place in self._death_places if place < self._place]
        self._go_to(max(earlier, default=self._place))

    def _go_to_next_death(self) -> None:
        later = [place for place in self._death_places if place > self._place]
        self._go_to(min(later, default=self._place))

    def _timeline(self) -> str:
        def column_of(place: int) -> int:
            return place * _TIMELINE_WIDTH // len(self._ticks)

        marks = ["─"] * _TIMELINE_WIDTH
        for place in self._death_places:
            marks[column_of(place)] = "x"
        marks[column_of(self._place)] = "●"
        return "".join(marks)

    def _survey(self) -> list[str]:
        """Note the ticks and the deaths, and return the name of every snake in the file."""
        names: dict[str, None] = {}  # a set that keeps its order
        for place, scene in enumerate(self._read()):
            self._ticks.append(scene.state.tick)
            for snake in scene.state.snakes:
                names[snake.name] = None
            if any(isinstance(event, Death | Vanished) for event in scene.events):
                self._death_places.append(place)
        return list(names)

    def _load(self, place: int) -> _Scene:
        if place not in self._window:
            first = max(place - _STATES_KEPT_BEHIND, 0)
            scenes = islice(self._read(), first, first + _WINDOW_STATES)
            self._window = dict(enumerate(scenes, first))
        return self._window[place]

    def _read(self) -> Iterator[_Scene]:
        """Yield the file's scenes. A damaged file plays as far as it goes."""
        events: list[Outbound] = []
        try:
            with self._path.open("rb") as file:
                for message in play_back_any(file):
                    if isinstance(message, Header):
                        self._header = message
                    elif isinstance(message, Verdict):
                        self._verdict = message
                    elif isinstance(message, State):
                        yield _Scene(events, message)
                        events = []
                    else:
                        events.append(message)
        except OSError as error:
            raise MistakeError(f"{self._path}: {error.strerror}.") from None
        except MistakeError as error:
            self._damage = str(error)
            if not self._ticks:
                self.check_whole()
