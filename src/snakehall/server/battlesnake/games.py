"""The games that a served brain is playing. Two snakes of ours in one game count as two games."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import suppress
from dataclasses import dataclass, field, replace

from ...brains.battlesnake import Asker, Names, read_asker, read_request
from ...brains.directions import Direction
from ...brains.game import Game
from ...match.player import Moment
from ...mistakes import MistakeError
from ...players.console import Console
from ...players.python_file import PythonFile
from ...wording.quoting import quote
from .thinker import SAFE_MOVE_SENT, Thinker

MOST_GAMES = 32  # each has a process
# A game whose next call is this late is dropped. Its /end may never come.
SILENT_S = 60
SILENT_WHEN_FULL_S = 5

# The network's part of a request's timeout: this share of it, up to this much.
_MARGIN_SHARE = 0.3
_LONGEST_MARGIN_MS = 150
_GRACE_SHARE = 0.05  # of a brain's time, so that one that uses all of it is still heard
_LONGEST_GRACE_MS = 20


@dataclass
class _Playing:
    thinker: Thinker
    names: Names = field(default_factory=dict)
    next_call_by: float = 0


@dataclass(frozen=True)
class _Call:
    asker: Asker
    names: Names
    timeout_ms: int
    game: Game  # its `tick_ms` is the brain's part of the timeout
    deadline: float  # on the loop's clock


class Games:
    """`start`, `move` and `end` each take a request, and raise MistakeError if it is none."""

    def __init__(
        self, brain: PythonFile, console: Console, now: Callable[[], float] = time.monotonic
    ) -> None:
        self._brain = brain
        self._console = console
        self._now = now
        self._playing: dict[Asker, _Playing] = {}
        self._is_closed = False
        # The next game's brain is loaded beforehand, since that may take longer than a move.
        self._spare = Thinker(brain, console, now)

    def check_brain(self) -> None:
        """Wait for the brain to load, and raise MistakeError if it does not."""
        # With a timeout, so that Ctrl+C gets through on Windows.
        while not self._spare.loading.done():
            wait([self._spare.loading], timeout=0.5)
        self._spare.loading.result()

    async def start(self, request: object) -> None:
        call = self._read(request)
        self._drop(call.asker)
        if thinker := self._thinker_for(call):
            with suppress(TimeoutError):
                async with asyncio.timeout_at(call.deadline):
                    await thinker.wait_until_loaded()

    async def move(self, request: object) -> Direction:
        """Return the brain's move, or a safe one if it gives none in time."""
        call = self._read(request)
        game = call.game
        if not game.alive:
            raise MistakeError("This snake cannot move: you.id is not in board.snakes.")
        safe_move = game.toward(game.food) or game.direction
        thinker = self._thinker_for(call)
        if thinker is None:
            return safe_move
        try:
            async with asyncio.timeout_at(call.deadline):
                move = await thinker.move(Moment(game, call.asker.game_id, game.tick))
        except TimeoutError:
            self._console.complain(f"No move came within {game.tick_ms} ms. {SAFE_MOVE_SENT}")
            return safe_move
        return move or safe_move

    def end(self, request: object) -> None:
        call = self._read(request)
        self._drop(call.asker)
        self._tell(call, "survived" if call.game.alive else "died in")

    def tidy(self, silent_s: float = SILENT_S) -> None:
        """Drop the games that are silent or stuck. One that calls again gets a fresh brain."""
        for asker, playing in list(self._playing.items()):
            if playing.thinker.is_stuck:
                self._console.complain("move() never returned, so the brain is started afresh.")
                self._drop(asker)
            elif self._now() > playing.next_call_by + silent_s:
                self._drop(asker)

    def close(self) -> None:
        """End every brain. A call that is still on its way gets a safe move."""
        if self._is_closed:
            return
        self._is_closed = True
        self._spare.close()
        for asker in list(self._playing):
            self._drop(asker)

    def _read(self, request: object) -> _Call:
        came_at = asyncio.get_running_loop().time()
        try:
            asker = read_asker(request)
            playing = self._playing.get(asker)
            position, names = read_request(request, playing.names if playing else {})
        except ValueError as error:
            raise MistakeError(f"This is no Battlesnake request: {error}.") from None
        timeout_ms = position.tick_ms
        brain_ms = timeout_ms - min(int(timeout_ms * _MARGIN_SHARE), _LONGEST_MARGIN_MS)
        grace_ms = min(brain_ms * _GRACE_SHARE, _LONGEST_GRACE_MS)
        game = Game(replace(position, tick_ms=brain_ms), names[asker.snake_id])
        return _Call(asker, names, timeout_ms, game, came_at + (brain_ms + grace_ms) / 1000)

    def _thinker_for(self, call: _Call) -> Thinker | None:
        """Note a call of a game, which may be new. Return None if there is no room for it."""
        playing = self._playing.get(call.asker) or self._open(call)
        if playing is None:
            return None
        playing.names = call.names
        playing.next_call_by = self._now() + call.timeout_ms / 1000
        return playing.thinker

    def _open(self, call: _Call) -> _Playing | None:
        if self._is_closed:
            return None
        if len(self._playing) >= MOST_GAMES:
            self.tidy(SILENT_WHEN_FULL_S)
        if len(self._playing) >= MOST_GAMES:
            self._console.complain(
                f"The brain is in {MOST_GAMES} games already. Any more get only safe moves."
            )
            return None
        playing = _Playing(self._spare)
        self._playing[call.asker] = playing
        self._spare = Thinker(self._brain, self._console, self._now)
        self._tell(call, "is playing in")
        return playing

    def _drop(self, asker: Asker) -> None:
        if playing := self._playing.pop(asker, None):
            playing.thinker.close()

    def _tell(self, call: _Call, what: str) -> None:
        name = call.names[call.asker.snake_id]
        self._console.show(f"{quote(name)} {what} the game {quote(call.asker.game_id)}.")
