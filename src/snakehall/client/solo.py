"""A game for one, with no server: the same room, run by hand."""

from ..brains.game import Direction, Game, Scene, heading_of
from ..games.snake.board import Heading
from ..protocols.wire import snake_state
from ..rooms.commands import Join, Turn
from ..rooms.config import read_room
from ..rooms.frames import Frame
from ..rooms.snake.frames import Event
from ..rooms.snake.room import SnakeRoom

_PLAYER = ("solo", 1)


class Solo:
    def __init__(self, seed: int, width: int, height: int) -> None:
        table = {"seed": seed % 2**31, "board_width": width, "board_height": height}
        self._room = SnakeRoom(read_room("solo", table, "The", max_side=1024))
        self._room.handle(_PLAYER, Join("you"), now=0)
        self.state = self._room.state()

    @property
    def game(self) -> Game:
        return Game(Scene(self.state, self._room.rules), 0)

    @property
    def score(self) -> int:
        return self.state.snakes[0].score

    @property
    def over(self) -> bool:
        """The snake has died, or has filled the board."""
        return not self.state.snakes[0].alive or self.state.status.restarting

    def turn(self, direction: Direction | None) -> None:
        if direction:
            self._room.handle(_PLAYER, Turn(heading_of(direction)), now=0)

    def press(self, key: Heading) -> None:
        self._room.handle(_PLAYER, Turn(key, queued=True), now=0)

    def step(self) -> list[Event]:
        self._room.advance(now=0)
        (frame,) = (output for output in self._room.drain() if isinstance(output, Frame))
        self.state = snake_state(frame)
        return list(frame.events)
