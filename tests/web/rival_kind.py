"""Snakehall with a kind of room that wants the same addresses as the built-in kinds."""

from dataclasses import replace

from msgspec import Struct

from snakehall.cli import main
from snakehall.rooms.kinds import KINDS
from snakehall.rooms.orders import Order
from tests.nim import NIM, NimRoom


class SetHeap(Struct, Order, frozen=True, tag=True):
    stones: int = 1


class LabelHeap(Struct, Order, frozen=True, tag=True):
    label: str = ""


class RivalRoom(NimRoom):
    label = ""

    def _obey(self, order, now):
        if isinstance(order, SetHeap):
            self.stones = order.stones
        else:
            self.label = order.label

    def view(self, name, query):
        """It answers to any name, so only its kind keeps the other kinds' views from it."""
        return {"stones": self.stones, "label": self.label}


RIVAL = replace(
    NIM,
    room=RivalRoom,
    orders={
        ("POST", "speed"): SetHeap(),
        ("POST", "release"): SetHeap(),
        ("DELETE", "bots/{label}"): LabelHeap(),
    },
    views=("contest",),
)

if __name__ == "__main__":
    KINDS.append(RIVAL)
    main()
