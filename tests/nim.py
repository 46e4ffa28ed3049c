"""A whole kind of room that only the tests have. `python -m tests.nim` is snakehall with it."""

import math
from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Struct

from snakehall.games.bounds import Between
from snakehall.messages import Message
from snakehall.results import Placing, Result
from snakehall.rooms.commands import Move
from snakehall.rooms.kind import Kind
from snakehall.rooms.kinds import KINDS
from snakehall.rooms.notices import RefusedError
from snakehall.rooms.orders import Order
from snakehall.rooms.outputs import Frame
from snakehall.rooms.room import Room, wrong_game


@dataclass(frozen=True)
class NimRules:
    game: Literal["nim"] = "nim"
    stones: Annotated[int, Between(1, 100)] = 7
    max_players: int = 2
    disconnect_timeout_s: float = 60
    max_held_seats: int = 2

    def summary(self):
        return f"Take the last of {self.stones} stones."

    def contradiction(self):
        return None


class Take(Struct, Move, frozen=True, tag="take"):
    stones: Literal[1, 2, 3]


class Heap(Struct, frozen=True, tag="heap"):
    stones: int


class Won(Struct, Message, frozen=True, tag="won"):
    crowns: int


class Refill(Struct, Order, frozen=True, tag=True):
    pass


class HeapFrame(Struct, Frame, frozen=True, tag=True):
    state: Heap


class NimRoom(Room):
    """Whoever takes the last stone wins, and a moment later there is a new heap."""

    due = math.inf

    def __init__(self, config, roster):
        super().__init__(config, roster)
        self.stones = self.rules.stones

    def state(self):
        return Heap(self.stones)

    _save = state

    def restore(self, saved, now):
        self.stones = saved.stones or self.stones

    def _join(self, connection, join, now):
        self._seat(self.seats.find(connection, join, now), connection, join, now)

    def _play(self, seat, move, now):
        if not isinstance(move, Take):
            raise wrong_game(move, self.config.game)
        if move.stones > self.stones:
            raise RefusedError("illegal_move", f"Only {self.stones} stones are left.")
        self.stones -= move.stones
        self._save_within(0)
        if not self.stones:
            self._crown(seat)
            self._record(Result("nim", (Placing(1, seat.name, 1),)))
            self._tell(seat, Won(seat.crowns))
            self.due = now + 0.05
        self._broadcast(HeapFrame(self.state()))

    def _advance(self, now):
        self.stones, self.due = self.rules.stones, math.inf
        self._broadcast(HeapFrame(self.state()))

    def _obey(self, order, now):
        self._advance(now)

    def _withdraw(self, seat, now):
        pass

    def _followers_changed(self, now):
        self._broadcast(HeapFrame(self.state()))


NIM = Kind(
    presets={"nim": NimRules()},
    room=NimRoom,
    checkpoint=Heap,
    frame=HeapFrame,
    moves=(Take(1),),
    sent=(Heap, Won),
    orders={("POST", "refill"): Refill()},
)

if __name__ == "__main__":
    from snakehall.cli import main

    KINDS.append(NIM)
    main()
