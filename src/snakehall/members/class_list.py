"""A contest's class list. Each row is a member, with a short name that everyone may see.

As in `door`, these decide from the roll as it stands, and write what must change into `changes`.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import count
from typing import Any, NamedTuple
from unicodedata import east_asian_width

from msgspec.structs import replace

from ..mistakes import MistakeError
from ..names import name_key, plain_name
from ..rooms.notices import RefusedError
from ..rooms.room import Room
from ..sheets.questions import Answers, choose
from ..sheets.sheet import Listed
from ..wording.quoting import printable, quote
from .door import MAX_LOCKERS, Door
from .locks import make_lock
from .member import Changes, Member, Membership, new_id
from .names import check_name
from .roll import Roll

_LONGEST_WORD = 24
_SOMEONE_NEW = "Someone new"
# In this order, each of these shows who a row is, if only one row and only one member have it.
_SIGNS: tuple[Callable[[Listed], Hashable], ...] = (
    lambda each: each.email.casefold(),
    lambda each: each.site == "canvas" and each.id,
    lambda each: each.id and (each.id, each.full_name.casefold()),
)


class Enrolled(NamedTuple):
    member: Member
    listed: Listed
    is_new: bool  # then her secret is the one that was made for her row


class ClassList:
    def __init__(self, roll: Roll, door: Door, room: Room[Any, Any]) -> None:
        self._roll = roll
        self._door = door
        self._room = room
        self._name = room.config.name

    def members(self) -> dict[str, tuple[Member, Listed]]:
        """Return those who are on the list, by the id that the room knows them by."""
        return _listed_in(self._roll, self._name)

    def give(
        self,
        pupils: Sequence[Listed],
        sheet: str,
        digests: Sequence[str],
        answers: Answers,
        changes: Changes,
    ) -> list[Enrolled]:
        """Add the newcomers of a list, each with the digest of a secret. Nobody is removed."""
        known = self._match(pupils, answers)
        self._check_has_room(len(pupils) - len(known))
        first_names = Counter(_words_of(each.full_name)[0] for each in pupils)
        taken: set[str] = set()
        enrolled = []
        for index, pupil in enumerate(pupils):
            member = known.get(index)
            if member is None:
                name = next(self._free_names(pupil.full_name, first_names, taken))
                taken.add(name_key(name))
                member = Member(new_id(), name, locks=(make_lock(digests[index]),))
            before = member.rooms[self._name].listed if index in known else None
            if before and before.site and not pupil.site:
                listed = before  # a pasted name does not take her out of the gradebook
            else:
                # An address from an earlier file still finds her in a later one.
                listed = replace(pupil, email=pupil.email or (before.email if before else ""))
                member = self._list(member, listed, sheet, changes)
            enrolled.append(Enrolled(member, listed, is_new=index not in known))
        return enrolled

    def copy_from(self, other_room: str, changes: Changes) -> list[Enrolled]:
        """Bring another contest's list here, without the numbers that hold only there."""
        theirs = _listed_in(self._roll, other_room).values()
        if not theirs or other_room == self._name:
            raise MistakeError(f"There is no other contest {quote(other_room)} with a class list.")
        self._check_has_room(sum(self._name not in member.lockers for member, _ in theirs))
        # Since the list was last brought, one of its rows may have been linked to someone else.
        their_ids = {member.id for member, _ in theirs}
        stand_ins = {
            (listed.full_name, listed.email): member
            for member, listed in self.members().values()
            if member.id not in their_ids and other_room not in member.lockers
        }
        enrolled = []
        for member, listed in theirs:
            here = member.rooms.get(self._name)
            if here is None and not self._is_free(member.name):
                raise MistakeError(
                    f"Someone else in {self._name} has the name {quote(member.name)}. Forget that "
                    "entrant, or have one of them change her name."
                )
            if here and here.listed:
                listed = here.listed
            elif stand_in := stand_ins.pop((listed.full_name, listed.email), None):
                member = self._hand_over(stand_in, member, changes)
            else:
                listed = replace(listed, id="") if listed.site == "moodle" else listed
                member = self._list(member, listed, "", changes)
            enrolled.append(Enrolled(member, listed, is_new=False))
        return enrolled

    def link(self, listed_name: str, own_name: str, changes: Changes) -> None:
        """Give a row to a pupil who had a name here already, in place of any that she had."""
        stand_in, pupil = (self._holder_of(name) for name in (listed_name, own_name))
        if stand_in.rooms[self._name].listed is None:
            raise MistakeError(f"{quote(listed_name)} is not on the class list.")
        if pupil.id == stand_in.id:
            raise MistakeError(f"{quote(own_name)} has that row already.")
        if not pupil.is_protected:
            raise MistakeError(f"{quote(own_name)} has no secret. Press New secret for her first.")
        self._hand_over(stand_in, pupil, changes)

    def _hand_over(self, stand_in: Member, pupil: Member, changes: Changes) -> Member:
        row = stand_in.rooms[self._name]
        assert row.listed
        changes[stand_in.id] = stand_in.entering(self._name, replace(row, listed=None, sheet=""))
        return self._list(pupil, row.listed, row.sheet, changes)

    def _list(self, member: Member, listed: Listed, sheet: str, changes: Changes) -> Member:
        """She gets a locker at once, so that nobody else can use up her place."""
        here = member.rooms.get(self._name) or Membership(new_id())
        here = replace(here, locker=here.locker or new_id(), listed=listed, sheet=sheet)
        changes[member.id] = member = member.entering(self._name, here)
        return member

    def _holder_of(self, name: str) -> Member:
        member = self._roll.holder_of(self._name, name)
        if member is None:
            raise MistakeError(self._room.roster.explain_absence(name))
        return member

    def _check_has_room(self, newcomers: int) -> None:
        if sum(bool(person.locker) for person in self._room.roster) + newcomers > MAX_LOCKERS:
            raise MistakeError(
                f"A contest keeps the code of {MAX_LOCKERS:,} names, and this list has more. "
                "Forget some entrants, or make another contest."
            )

    def _match(self, pupils: Sequence[Listed], answers: Answers) -> dict[int, Member]:
        """Return the member whom each row is, by the row's place, unless she is a newcomer."""
        rows = dict(enumerate(pupils))
        members = self.members()
        found = {}

        def pair(index: int, id: str) -> None:
            del rows[index]
            found[index], _ = members.pop(id)

        for sign in _SIGNS:
            for indexes, ids in _grouped(rows, members, sign):
                if len(indexes) == len(ids) == 1:
                    pair(indexes[0], ids[0])
        for indexes, ids in _grouped(rows, members, lambda each: each.full_name.casefold()):
            if _are_plainly_the_same([rows[at] for at in indexes], [members[id][1] for id in ids]):
                for index, id in zip(indexes, ids, strict=False):
                    pair(index, id)
                continue
            for index in indexes:
                left = [id for id in ids if id in members]
                if left and (
                    id := _ask_who(rows[index], {id: members[id] for id in left}, answers)
                ):
                    pair(index, id)
        return found

    def _free_names(
        self, full_name: str, first_names: Counter[str], taken: set[str]
    ) -> Iterator[str]:
        first, *others = _words_of(full_name)
        initialled = f"{first} {others[-1][0]}" if others else first
        wishes = [first, initialled] if first_names[first] == 1 else [initialled]
        for name in wishes:
            if name_key(name) not in taken and self._is_free(name):
                yield name
        for number in count(2):
            name = f"{initialled} {number}"
            if name_key(name) not in taken and self._is_free(name):
                yield name

    def _is_free(self, name: str) -> bool:
        try:
            check_name(name)
            self._door.check_is_free(self._room, name)
        except RefusedError:
            return False
        return True


def _listed_in(roll: Roll, room: str) -> dict[str, tuple[Member, Listed]]:
    members = ((person.id, roll.known_as(room, person.id)) for person in roll.roster(room))
    return {
        id: (member, listed)
        for id, member in members
        if member and (listed := member.rooms[room].listed)
    }


def _words_of(full_name: str) -> list[str]:
    """Return the words of a name with the first name first, as in "Sam Hill" for "Hill, Sam"."""
    last, _, first = printable(plain_name(full_name)).partition(",")
    # These words become public, so an address or a number that was pasted with them is left out.
    without_addresses = re.sub(r"\S+@\S+", "", f"{first} {last}")
    words = [
        word[:_LONGEST_WORD]
        for word in re.split(r"[\s._]+", without_addresses)
        if name_key(word) and not re.search(r"\d{3}|^\d+$", word)
    ]
    if len(words) == 1 and east_asian_width(words[0][0]) == "W":
        return [words[0][1:][-2:] or "Pupil"]  # the family name comes first, with no space after it
    return words or ["Pupil"]


def _grouped(
    rows: dict[int, Listed],
    members: dict[str, tuple[Member, Listed]],
    sign: Callable[[Listed], Hashable],
) -> list[tuple[list[int], list[str]]]:
    """Return the rows and the members, in the order of their lists, that share each sign."""
    groups: defaultdict[Hashable, tuple[list[int], list[str]]] = defaultdict(lambda: ([], []))
    for index, row in rows.items():
        groups[sign(row)][0].append(index)
    for id in sorted(members, key=lambda id: members[id][1].row):
        groups[sign(members[id][1])][1].append(id)
    return [(indexes, ids) for key, (indexes, ids) in groups.items() if key and indexes and ids]


def _are_plainly_the_same(rows: list[Listed], known: list[Listed]) -> bool:
    """Tell whether rows and members of one full name can be paired off without asking."""
    if not any(each.id or each.email for each in rows + known):
        return len(rows) >= len(known)  # nothing tells the rows apart, so it makes no difference
    if len(rows) > 1 or len(known) > 1:
        return False
    (row,), (before,) = rows, known
    has_another_id = row.site == before.site == "canvas"
    return not (row.email and before.email) and not has_another_id


def _ask_who(row: Listed, members: dict[str, tuple[Member, Listed]], answers: Answers) -> str:
    """Return the id of the member whom the teacher says that a row is, or "" for a newcomer."""
    described = ", ".join(filter(None, [row.full_name, row.email, row.id]))
    choices = [f"{member.name} {listed.email}".strip() for member, listed in members.values()]
    text = f"Who is row {row.row + 1} ({described})?"
    return [*members, ""][choose(f"row {row.row + 1}", text, [*choices, _SOMEONE_NEW], answers)]
