"""The members of one room, as that room sees them. A room reads its roster, and never writes it."""

from collections.abc import Collection, Iterator

from msgspec import Struct

from ..names import bare_letters, name_key
from ..wording.quoting import quote
from ..wording.suggestions import closest


class Person(Struct, frozen=True, gc=False):
    id: str  # by which this room knows her
    name: str
    protected: bool = False  # she has a secret
    locker: str = ""  # where her code for this room is stored, if she has any
    address: str = ""  # from which she first came
    secrets_given: int = 0  # how often the host has given her a new secret
    is_listed: bool = False  # she is on the class list


class Roster:
    def __init__(self) -> None:
        self.listed = 0  # how many are on the class list; with none, the room has no list
        self._by_id: dict[str, Person] = {}
        self._by_key: dict[str, Person] = {}
        self._keys_beyond_ascii: set[str] = set()

    def __iter__(self) -> Iterator[Person]:
        return iter(self._by_id.values())

    def __len__(self) -> int:
        return len(self._by_id)

    def __contains__(self, id: object) -> bool:
        return id in self._by_id

    def get(self, id: str) -> Person | None:
        return self._by_id.get(id)

    def named(self, name: str) -> Person | None:
        return self._by_key.get(name_key(name))

    def explain_absence(self, name: str) -> str:
        """Tell the host that nobody has a name, and whose is most like it."""
        names = {bare_letters(person.name): person.name for person in self}
        meant = closest(bare_letters(name), names)
        guess = f" Did you mean {quote(names[meant])}?" if meant else ""
        return f"Nobody has the name {quote(name)} here.{guess}"

    def keys_that_could_pass_for(self, name: str) -> Collection[str]:
        """Return the keys of the names in use, less any that are in plain ASCII if this one is."""
        return self._keys_beyond_ascii if name_key(name).isascii() else self._by_key.keys()

    def name_of(self, id: str) -> str:
        """Return a member's present name. A house bot or a guest is known by its name already."""
        person = self._by_id.get(id)
        return person.name if person else id

    def is_protected(self, id: str) -> bool:
        person = self._by_id.get(id)
        return person is not None and person.protected

    def is_off_the_list(self, id: str) -> bool:
        """Tell whether the room has a class list that does not have this member."""
        person = self._by_id.get(id)
        return self.listed > 0 and not (person and person.is_listed)

    def add(self, person: Person) -> None:
        self._by_id[person.id] = person
        self.listed += person.is_listed
        key = name_key(person.name)
        self._by_key[key] = person
        if not key.isascii():
            self._keys_beyond_ascii.add(key)

    def remove(self, id: str) -> Person:
        person = self._by_id.pop(id)
        self.listed -= person.is_listed
        key = name_key(person.name)
        del self._by_key[key]
        self._keys_beyond_ascii.discard(key)
        return person
