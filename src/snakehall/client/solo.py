"""A game for one, with no server: the same room, run by hand."""

from ..brains.directions import Direction, heading_of
from ..brains.game import Game
from ..games.snake.board import Heading
from ..rooms.commands import Join
from ..rooms.reading import read_room
from ..rooms.snake.frames import Event, SnakeFrame
from ..rooms.snake.messages import Turn
from ..rooms.snake.room import SnakeRoom
from ..rooms.snake.view import position_of

_PLAYER = ("solo", 1)


class Solo:
    def __init__(self, seed: int, width: int, height: int) -> None:
        table = {"seed": seed % 2**31, "board_width": width, "board_height": height}
        self._room = SnakeRoom(read_room("solo", table, "The", max_side=1024))
        self._room.handle(_PLAYER, Join("you"), now=0)
        self.state = self._room.state()

    @property
    def game(self) -> Game:
        return Game(position_of(self.state, self._room.rules), "you")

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
        (frame,) = (out for out in self._room.step().outputs if isinstance(out, SnakeFrame))
        self.state = frame.state
        return list(frame.events)
