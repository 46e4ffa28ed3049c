"""Drives a room by hand."""

from snakehall.games.snake.board import STEPS
from snakehall.rooms.commands import Join
from snakehall.rooms.config import read_room
from snakehall.rooms.frames import Frame
from snakehall.rooms.notices import Notice, Refusal
from snakehall.rooms.opening import open_room


class Table:
    def __init__(self, preset="crowns", checkpoint=None, **keys):
        self.now = 0.0
        self.room = open_room(
            read_room("t", {"rules": preset, "seed": 1, **keys}, "[t]", 1024), checkpoint, 0
        )
        self.heard = {}

    def do(self, number, action):
        """Returns what that connection is told, with a refusal as its code."""
        self.heard.clear()
        self.room.handle(("g", number), action, self.now)
        self._collect()
        return self.heard.get(number, [])

    def join(self, number, name, secret=None, **fields):
        return self.do(number, Join(name, secret, **fields))[0]

    def tick(self, count=1):
        self.heard.clear()
        frames = []
        for _ in range(count):
            self.now += self.room.period_ms / 1000
            self.room.advance(self.now)
            frames += self._collect()
        self.events = [event for frame in frames for event in frame.events]
        return frames[-1] if frames else None

    def snake(self, name):
        return next((snake for snake in self.room.state().snakes if snake.name == name), None)

    def feed(self, id):
        """Put food in front of a snake."""
        game = self.room.game
        (x, y), (dx, dy) = game.snakes[id].body[0], STEPS[game.snakes[id].heading]
        game.food.cells[(x + dx) % game.board.width, (y + dy) % game.board.height] = None

    def _collect(self):
        outputs = self.room.drain()
        for to, message in ((o.to, o.message) for o in outputs if isinstance(o, Notice)):
            self.heard.setdefault(to[1], []).append(
                message.code if isinstance(message, Refusal) else message
            )
        return [output for output in outputs if isinstance(output, Frame)]
