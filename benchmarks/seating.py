"""A room with a door before it, and no server around them."""

from typing import Any

from snakehall.members.door import Door
from snakehall.members.finding import Caller
from snakehall.members.locks import prove
from snakehall.members.member import Changes
from snakehall.members.roll import Roll
from snakehall.rooms.commands import ConnectionId, Join, Leave
from snakehall.rooms.effects import Effects
from snakehall.rooms.errands import Surroundings
from snakehall.rooms.opening import open_room
from snakehall.rooms.reading import read_room


class Seating:
    def __init__(self, surroundings: Surroundings | None = None, **table: Any) -> None:
        self._roll = Roll()
        self._door = Door(self._roll)
        config = read_room("bench", table, "[bench]", 1024)
        self.room: Any = open_room(config, self._roll.roster("bench"), None, 0, surroundings)

    def join(
        self, connection: ConnectionId, name: str, now: float = 0, secret: bool = False
    ) -> Effects:
        changes: Changes = {}
        join = self._door.admit(
            self.room,
            connection,
            Join(name, proof=prove(name, name) if secret else None),
            now,
            changes,
        )
        self._roll.apply(changes)
        return self.room.handle(connection, join, now)

    def sign_up(self, name: str) -> str:
        """Give a name a locker, as its first save would. Return the id that the room knows."""
        changes: Changes = {}
        caller = Caller(name, prove(name, name), "", 0)
        member = self._door.open_locker(self.room, caller, True, changes)
        assert member
        self._roll.apply(changes)
        return member.rooms["bench"].id

    def leave(self, connection: ConnectionId) -> None:
        effects = self.room.handle(connection, Leave(), 0)
        self._roll.apply(self._roll.without("bench", effects.forgotten))
