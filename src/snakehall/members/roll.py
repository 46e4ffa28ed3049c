"""Every member of the server, and who has which name in which room."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from ..names import name_key
from ..rooms.roster import Person, Roster
from .member import Changes, Member


class Change(NamedTuple):
    """How someone who stays in a room has changed, as that room sees her."""

    room: str
    before: Person
    after: Person


class Roll:
    def __init__(self) -> None:
        self.by_id: dict[str, Member] = {}
        self._rosters: defaultdict[str, Roster] = defaultdict(Roster)
        self._by_membership: dict[tuple[str, str], Member] = {}
        # Those with a secret, under each name that they have or had, and then by id.
        self._by_key: dict[str, dict[str, Member]] = {}

    def roster(self, room: str) -> Roster:
        return self._rosters[room]

    def known_as(self, room: str, id: str) -> Member | None:
        """Return the member whom a room knows by this id."""
        return self._by_membership.get((room, id))

    def holder_of(self, room: str, name: str) -> Member | None:
        person = self._rosters[room].named(name)
        return self._by_membership[room, person.id] if person else None

    def ever_called(self, name: str) -> Collection[Member]:
        """Return everyone with a secret who has or had this name, in any room."""
        return self._by_key.get(name_key(name), {}).values()

    def names(self) -> dict[tuple[str, str], str]:
        """Return everyone's name, by room and by the id that she has there."""
        return {where: member.name for where, member in self._by_membership.items()}

    def without(self, room: str, ids: Iterable[str]) -> Changes:
        """Return the changes that take out of a room those whom it knows by these ids."""
        members = (self.known_as(room, id) for id in ids)
        return {member.id: member.leaving(room) for member in members if member}

    def apply(self, changes: Changes) -> list[Change]:
        """Make the changes, all at once. Return those that a room must hear of."""
        before: dict[tuple[str, str], Person] = {}
        for id in changes:
            if id in self.by_id:
                before |= self._remove(self.by_id[id])
        news = []
        for member in filter(None, changes.values()):
            for (room, id), after in self._add(member).items():
                if before.get((room, id), after) != after:
                    news.append(Change(room, before[room, id], after))
        return news

    def _add(self, member: Member) -> dict[tuple[str, str], Person]:
        self.by_id[member.id] = member
        if member.is_protected:
            for key in member.name_keys():
                self._by_key.setdefault(key, {})[member.id] = member
        added = {}
        for room in member.rooms:
            person = member.as_seen_in(room)
            self._rosters[room].add(person)
            self._by_membership[room, person.id] = member
            added[room, person.id] = person
        return added

    def _remove(self, member: Member) -> dict[tuple[str, str], Person]:
        del self.by_id[member.id]
        if member.is_protected:
            for key in member.name_keys():
                del self._by_key[key][member.id]
                if not self._by_key[key]:
                    del self._by_key[key]
        removed = {}
        for room, membership in member.rooms.items():
            del self._by_membership[room, membership.id]
            removed[room, membership.id] = self._rosters[room].remove(membership.id)
        return removed
