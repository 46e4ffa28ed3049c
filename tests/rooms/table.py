"""Drives a room by hand."""

from snakehall.games.snake.board import STEPS
from snakehall.rooms.commands import Follow, Join
from snakehall.rooms.notices import Refusal
from snakehall.rooms.opening import open_room
from snakehall.rooms.outputs import Frame, Notice
from snakehall.rooms.reading import read_room
from snakehall.rooms.snake.messages import SnakeOptions


class Table:
    def __init__(self, preset="crowns", checkpoint=None, **keys):
        self.now = 0.0
        self.room = open_room(
            read_room("t", {"rules": preset, "seed": 1, **keys}, "[t]", 1024), checkpoint, 0
        )
        self.heard, self.results, self.replays = {}, [], []
        self.room.handle(("spectators", 0), Follow(), 0)

    def do(self, number, action):
        """Returns what that connection is told, with a refusal as its code."""
        self.heard.clear()
        self._collect(self.room.handle(("g", number), action, self.now))
        return self.heard.get(number, [])

    def join(self, number, name, secret=None, respawn="on-request", **fields):
        return self.do(number, Join(name, secret, options=SnakeOptions(None, respawn), **fields))[0]

    def obey(self, order):
        self.heard.clear()
        self._collect(self.room.obey(order, self.now))

    def tick(self, count=1):
        """Tic-tac-toe has no ticks, so there it is a tenth of a second."""
        self.heard.clear()
        self.now += count * getattr(self.room, "period_ms", 100) / 1000
        frames = []
        while self.room.due <= self.now + 1e-6:
            frames += self._collect(self.room.advance(self.room.due))
        self.events = [event for frame in frames for event in frame.events]
        return frames[-1] if frames else None

    def snake(self, name):
        return next((snake for snake in self.room.state().snakes if snake.name == name), None)

    def feed(self, id):
        """Put food in front of a snake."""
        game = self.room.game
        (x, y), (dx, dy) = game.snakes[id].body[0], STEPS[game.snakes[id].heading]
        game.food.cells[(x + dx) % game.board.width, (y + dy) % game.board.height] = None

    def _collect(self, effects):
        self.results += effects.results
        self.replays += effects.replays
        for to, message in ((o.to, o.message) for o in effects.outputs if isinstance(o, Notice)):
            self.heard.setdefault(to[1], []).append(
                message.code if isinstance(message, Refusal) else message
            )
        return [output for output in effects.outputs if isinstance(output, Frame)]
