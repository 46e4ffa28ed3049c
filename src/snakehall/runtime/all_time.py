"""A room's all-time crowns.

While someone is a member of the room, her crowns are stored under her id, and shown under her
present name. When she leaves it, they go to the row of her last name, with what that name's earlier
owners won. So a rename moves nothing, and carries off nothing of anyone else's.
"""

from collections import Counter
from collections.abc import Iterable

from ..names import name_key, plain_name
from ..rooms.migrations import OldOwner
from ..rooms.roster import Roster
from ..storage.store import AllTime, Store

ROWS = 10
_MEMBER = "\t"  # it starts the key of a member's row, and no name can hold it


class CrownCounter:
    """Turns what happens in a running room into changes to its stored rows."""

    def __init__(self, roster: Roster, stored: Iterable[tuple[str, int]]) -> None:
        self._roster = roster
        self._of_members = Counter({key: count for key, count in stored if is_a_members(key)})

    def count(self, winners: Iterable[str]) -> Counter[str]:
        changes = Counter[str]()
        for winner in winners:
            if winner in self._roster:
                self._of_members[_MEMBER + winner] += 1
                changes[_MEMBER + winner] += 1
            else:
                changes[winner] += 1  # a house bot or a guest, which is known by its name
        return changes

    def hand_back(self, member: str) -> Counter[str]:
        """Move the crowns of a member who is leaving to the row of her name."""
        crowns = self._of_members.pop(_MEMBER + member, 0)
        if not crowns:
            return Counter()
        name = plain_name(self._roster.name_of(member))
        return Counter({_MEMBER + member: -crowns, name: crowns})

    def claim(self, owners: Iterable[OldOwner], stored: dict[str, int]) -> Counter[str]:
        """Move to each owner in an old checkpoint what her own seat won under her name."""
        changes = Counter[str]()
        for owner in owners:
            name = plain_name(owner.name)
            if crowns := min(owner.won, stored.get(name, 0)):
                self._of_members[_MEMBER + owner.id] += crowns
                changes.update({_MEMBER + owner.id: crowns, name: -crowns})
        return changes


def is_a_members(key: str) -> bool:
    return key.startswith(_MEMBER)


async def best_of_all_time(
    store: Store, room: str, roster: Roster, removed: frozenset[str]
) -> list[AllTime]:
    """Return the names with the most crowns. Those that are tied are in order of code point."""
    names = {_MEMBER + person.id: plain_name(person.name) for person in roster}
    totals = Counter[str]()
    # A removed name may be listed in two spellings that have one key.
    spare_rows = len(names) + 2 * len(removed)
    rows = await store.all_time(room, ROWS + spare_rows, also=[*names, *names.values()])
    for key, crowns in rows.items():
        name = names.get(key, key)
        if not is_a_members(name) and name_key(name) not in removed:
            totals[name] += crowns
    best_first = sorted(totals, key=lambda name: (-totals[name], name))
    return [AllTime(name, totals[name]) for name in best_first[:ROWS]]
