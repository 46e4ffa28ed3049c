"""Drives a room by hand, with a door before it."""

from msgspec.structs import replace

from snakehall.games.snake.board import STEPS
from snakehall.members.door import Door
from snakehall.members.finding import Caller, members_for
from snakehall.members.locks import prove
from snakehall.members.roll import Roll
from snakehall.rooms.commands import Follow, Join
from snakehall.rooms.notices import Refusal, RefusedError
from snakehall.rooms.opening import open_room, read_checkpoint
from snakehall.rooms.outputs import Frame, Notice
from snakehall.rooms.reading import read_room
from snakehall.rooms.snake.messages import SnakeOptions


class Table:
    def __init__(self, preset="crowns", checkpoint=None, **keys):
        """`checkpoint` is what `saved` has returned."""
        self.now = 0.0
        self.roll = Roll()
        self.door = Door(self.roll)
        self.heard, self.results, self.replays = {}, [], []
        config = read_room("t", {"rules": preset, "seed": 1, **keys}, "[t]", 1024)
        data, members = checkpoint or (None, {})
        saved = read_checkpoint(config, data)
        self.roll.apply(members)
        self.roll.apply(members_for("t", saved.old_owners if saved else (), self.roll))
        self.room = open_room(config, self.roll.roster("t"), saved, 0)
        self._let_go(self.room.handle(("spectators", 0), Follow(), 0))

    def saved(self):
        return self.room.checkpoint(), dict(self.roll.by_id)

    @property
    def kept(self):
        """The names of the members who have no seat."""
        return [each.name for each in self.room.roster if each.id not in self.room.seats.by_member]

    def do(self, number, action):
        """Returns what that connection is told, with a refusal as its code."""
        self.heard.clear()
        if isinstance(action, Join) and action.name is not None:
            self._admit(number, action)
        else:
            self._collect(self.room.handle(("g", number), action, self.now))
        return self.heard.get(number, [])

    def rename(self, name, new_name, address=""):
        """Returns the code of the refusal, if there is one."""
        self.heard.clear()
        member = self.roll.holder_of("t", name)
        wish = Caller(new_name, None, address, self.now)
        changes = {}
        try:
            self.door.rename(member, wish, self.room.seats.removed, changes)
        except RefusedError as error:
            return error.refusal.code
        self._apply(changes)
        return None

    def remove_names(self, *names):
        self._collect(self.room.remove_names(frozenset(names), self.now))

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

    def _admit(self, number, join):
        self._collect(self.room.expire(self.now))
        proof = prove(join.name, join.secret) if join.secret else None
        changes = {}
        try:
            join = self.door.admit(
                self.room, ("g", number), replace(join, proof=proof), self.now, changes
            )
        except RefusedError as error:
            self.heard[number] = [error.refusal.code]
            return
        self._apply(changes)
        effects = self.room.handle(("g", number), join, self.now)
        effects.forgotten.append(join.member)
        self._collect(effects)

    def _apply(self, changes):
        for _, before, after in self.roll.apply(changes):
            self._collect(self.room.note_change(before, after, self.now))

    def _let_go(self, effects):
        forgotten = [member for member in effects.forgotten if not self.room.knows(member)]
        self._apply(self.roll.without("t", forgotten + effects.freed))

    def _collect(self, effects):
        self._let_go(effects)
        self.results += [ending.result for ending in effects.results]
        self.replays += effects.replays
        for to, message in ((o.to, o.message) for o in effects.outputs if isinstance(o, Notice)):
            self.heard.setdefault(to[1], []).append(
                message.code if isinstance(message, Refusal) else message
            )
        return [output for output in effects.outputs if isinstance(output, Frame)]
