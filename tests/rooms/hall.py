"""Drives a contest room by hand."""

import math
from collections import defaultdict

from snakehall import Game
from snakehall.brains.directions import heading_of
from snakehall.brains.house_bots.greedy import move as greedy
from snakehall.replays.snapshot import position_of
from snakehall.replays.state import State
from snakehall.rooms.commands import Join
from snakehall.rooms.outputs import Notice
from snakehall.rooms.snake.messages import Turn
from tests.rooms.table import Table


class Hall(Table):
    """Entrants are named by their numbers. Those in `steered` answer each state at once."""

    def __init__(self, entrants=0, checkpoint=None, preset="battle", **keys):
        self.log, self.frames, self.stale, self.steered = defaultdict(list), [], [], {}
        super().__init__(preset, checkpoint, contest=True, **keys)
        for number in range(1, entrants + 1):
            self.enter(number)

    def enter(self, number, brain=greedy, **fields):
        self.steered[number] = brain
        return self.do(number, Join(f"e{number}", **fields))[0]

    def run(self, seconds=math.inf, until=lambda: False):
        end = self.now + min(seconds, 3600)
        while not until() and self.room.due <= end:
            self.now = max(self.now, self.room.due)
            self.heard.clear()
            self._collect(self.room.advance(self.now))
            for number, messages in list(self.heard.items()):
                self._answer(number, messages[-1])
        assert seconds < math.inf or until()
        self.now = self.now if until() else end

    def _answer(self, number, state):
        if isinstance(state, State) and self.steered.get(number):
            seat = self.room.seats.by_connection.get(("g", number))
            for snake in state.snakes:
                if seat and snake.id == seat.id and snake.alive:
                    game = Game(position_of(state, self.room.rules, {}), snake.name)
                    self._steer(number, game, state)

    def _steer(self, number, game, state):
        move = self.steered[number](game) or "up"
        self.do(number, Turn(heading_of(move), tick=state.tick))

    def _collect(self, effects):
        self.frames += super()._collect(effects)
        assert effects.save_within_s < math.inf or not (effects.replays or effects.stale_replays)
        self.stale += effects.stale_replays
        for notice in (output for output in effects.outputs if isinstance(output, Notice)):
            self.log[notice.to[1]].append(notice.message)

    def told(self, number, kind):
        return [message for message in self.log[number] if isinstance(message, kind)]

    def tick_of(self, number):
        return self.told(number, State)[-1].tick

    @property
    def ladder(self):
        return {row.name: row for row in self.room.view("contest", {})["ladder"]}

    @property
    def final(self):
        return self.room.view("contest", {})["final"]


def into_the_wall(game):
    return "up"
