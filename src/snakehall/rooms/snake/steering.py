"""Steers a room's house bots between ticks."""

import random

from ...brains.game import Game, Scene, heading_of
from ...brains.house_bots import HOUSE_BOTS
from ...clock import Clock
from ..commands import Turn
from .frames import State
from .room import SnakeRoom

# Past this much of a tick, the remaining bots go straight on.
_SHARE_OF_TICK = 0.25

_BRAINS = {name: make(random.Random()) for name, make in HOUSE_BOTS.items()}


def steer_bots(room: SnakeRoom, state: State, clock: Clock) -> None:
    seats = list(room.seats.bots.values())
    if not seats:
        return
    scene = Scene(state, room.rules)
    deadline = clock.now() + _SHARE_OF_TICK * room.period_ms / 1000
    random.shuffle(seats)
    for seat in seats:
        if seat.id in scene.living and seat.connection and seat.join.bot and clock.now() < deadline:
            direction = _BRAINS[seat.join.bot](Game(scene, seat.id))
            if direction is not None:
                room.handle(seat.connection, Turn(heading_of(direction)), clock.now())
