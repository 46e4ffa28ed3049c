"""A name and its secret find one member in every room, and guessing at them is slow."""

from functools import partial

import msgspec
import pytest

from snakehall.members.door import Door
from snakehall.members.finding import Caller, members_for
from snakehall.members.limits import GUESS_WINDOW_S
from snakehall.members.locks import digest_of, make_lock, prove, ticket_for
from snakehall.members.roll import Roll
from snakehall.rooms import checkpoints
from snakehall.rooms.commands import Join
from snakehall.rooms.migrations import OldOwner
from snakehall.rooms.notices import RefusedError
from snakehall.rooms.opening import open_room
from snakehall.rooms.reading import read_room


class Building:
    """A roll with its door, and a contest under each name that is asked for."""

    def __init__(self):
        self.roll = Roll()
        self.door = Door(self.roll)
        self.now = 0

    def room(self, name):
        config = read_room(name, {"contest": True}, "", 1024)
        return open_room(config, self.roll.roster(name), None, 0)

    def caller(self, name, secret, ticket=""):
        return Caller(name, prove(name, secret, ticket) if secret else None, "school", self.now)

    def decide(self, decision):
        """Return what was decided, or the code of the refusal."""
        changes = {}
        try:
            outcome = decision(changes)
        except RefusedError as error:
            return error.refusal.code
        self.roll.apply(changes)
        return outcome

    def join(self, room, name, secret=None, ticket=""):
        """Return the id of the member who comes in, or the code of the refusal."""
        join = Join(name, proof=self.caller(name, secret, ticket).proof, address="school")
        admitted = self.decide(
            lambda changes: self.door.admit(self.room(room), ("g", 1), join, self.now, changes)
        )
        return (
            admitted if isinstance(admitted, str) else self.roll.known_as(room, admitted.member).id
        )

    def save(self, room, name, secret):
        caller = self.caller(name, secret)
        return self.decide(lambda to: self.door.open_locker(self.room(room), caller, True, to))

    def rename(self, id, name):
        wish = self.caller(name, None)
        return self.decide(lambda to: self.door.rename(self.roll.by_id[id], wish, (), to))

    def sign_in(self, name, secret=None, **seats):
        proofs = [(room, prove(name, each)) for room, each in seats.items()]
        return self.decide(lambda to: self.door.sign_in(self.caller(name, secret), proofs, to))

    def had(self, room, name, secret, locker=""):
        """Add a seat as an earlier release stored it."""
        owner = OldOwner(f"{room}-{name}", name, make_lock(prove(name, secret).old_digest), locker)
        self.roll.apply(members_for(room, [owner], self.roll))

    def rooms(self, name):
        return sorted(sorted(member.rooms) for member in self.roll.ever_called(name))


@pytest.fixture
def building():
    return Building()


def test_one_name_and_secret_are_one_member_and_another_secret_is_another(building):
    ana = building.join("monday", "Ana", "hers")
    assert building.join("royale", "Ana", "hers") == ana
    other = building.join("friday", "Ana", "another's")
    assert other not in (ana, "wrong_secret")
    assert building.join("friday", "Ana", "hers") == "wrong_secret"
    assert building.rooms("Ana") == [["friday"], ["monday", "royale"]]


def test_a_name_with_no_secret_belongs_to_one_room(building):
    assert building.join("monday", "Ana") != building.join("royale", "Ana")


def test_a_rename_is_refused_with_the_room_where_the_name_is_taken(building):
    ana = building.join("monday", "Ana", "hers")
    building.join("royale", "Ana", "hers")
    building.join("royale", "Bo", "his")
    building.join("friday", "Cy", "cy's")
    with pytest.raises(RefusedError, match='"Bo" is taken in royale'):
        building.door.rename(building.roll.by_id[ana], building.caller("Bo", None), (), {})
    assert building.rename(ana, "Cy").name == "Cy"
    assert building.join("friday", "Ana", "hers") == "name_taken"


def test_an_old_name_finds_her_in_a_room_where_someone_else_has_it(building):
    ana = building.join("monday", "Ana", "hers")
    building.rename(ana, "Annie")
    building.join("royale", "Ana", "another's")
    assert building.join("royale", "Ana", "hers") == ana
    assert building.roll.holder_of("royale", "Annie").id == ana


def test_a_new_secret_works_in_every_room_and_under_every_name(building):
    ana = building.join("monday", "Ana", "old")
    building.join("royale", "Ana", "old")
    building.rename(ana, "Annie")
    building.decide(lambda to: building.door.give_secret("royale", "Annie", digest_of("new"), to))
    assert building.join("monday", "Annie", "old") == "wrong_secret"
    assert building.join("monday", "Ana", "new") == ana


@pytest.mark.parametrize("guessed_as", ["Ana", "Annie"])
def test_a_room_where_her_name_is_free_allows_no_more_guesses_than_her_own(building, guessed_as):
    building.rename(building.join("monday", "Ana", "hers"), "Annie")
    for number in range(5):
        building.join(f"room-{number}", guessed_as, f"guess-{number}")
    assert building.join("room-5", "Ana", "guess-5") == "too_many_guesses"
    assert building.join("room-5", "Annie", "hers") == "too_many_guesses"
    building.now += GUESS_WINDOW_S
    assert building.join("room-5", "Annie", "hers") == building.join("monday", "Annie", "hers")


def test_taking_her_name_elsewhere_is_a_guess_too(building):
    building.join("monday", "Ana", "hers")
    answers = [
        building.rename(building.join(f"room-{number}", f"spy-{number}", f"guess-{number}"), "Ana")
        for number in range(6)
    ]
    assert [answer == "too_many_guesses" for answer in answers] == [False] * 5 + [True]


def test_a_ticket_gets_its_bearer_past_others_guesses_and_opens_nothing_itself(building):
    ana = building.join("monday", "Ana", "hers")
    found, _ = building.sign_in("Ana", "hers")
    ticket = ticket_for(found.lock)
    for number in range(5):
        building.join("monday", "Ana", f"guess-{number}")
    assert building.join("monday", "Ana", "hers") == "too_many_guesses"
    assert building.join("monday", "Ana", "hers", "0" * 32) == "too_many_guesses"
    assert building.join("monday", "Ana", "guess", ticket) == "too_many_guesses"
    assert building.join("monday", "Ana", "hers", ticket) == ana


def test_a_rename_onto_her_own_other_account_makes_one_member_of_the_two(building):
    first = building.save("monday", "Eva", "hers")
    building.rename(building.save("royale", "eva", "hers").id, "Eva")
    assert building.join("royale", "Eva", "hers", ticket_for(first.locks[0])) != "name_taken"
    (eva,) = building.roll.ever_called("eva")
    assert eva.lockers.keys() == {"monday", "royale"}


def test_a_secret_that_the_host_has_replaced_makes_no_twin(building):
    building.save("monday", "Fay", "lost")
    building.had("friday", "Gus", "lost")
    for room, name in ("monday", "Fay"), ("friday", "Gus"):
        building.decide(partial(building.door.give_secret, room, name, digest_of("new")))
        assert building.save("royale", name, "lost") == "wrong_secret"
        assert building.save("royale", name, "new").rooms.keys() == {room, "royale"}


def test_she_is_forgotten_with_her_last_room(building):
    ana = building.join("monday", "Ana", "hers")
    building.join("royale", "Ana", "hers")
    building.rename(ana, "Annie")
    for room in "monday", "royale":
        assert building.rooms("Ana")
        ids = [person.id for person in building.roll.roster(room)]
        building.roll.apply(building.roll.without(room, ids))
    assert not any(each for name, each in vars(building.roll).items() if name != "_rosters")


def test_old_seats_that_one_name_and_secret_open_become_one_member_with_each_rooms_code(building):
    building.had("monday", "Ana", "hers", locker="a")
    building.had("royale", "Ana", "hers", locker="b")
    building.had("friday", "Ana", "another's", locker="c")
    building.had("main", "Bo", "hers")
    ana = building.join("royale", "Ana", "hers")
    assert building.roll.by_id[ana].lockers == {"monday": "a", "royale": "b"}
    assert building.rooms("Ana") == [["friday"], ["monday", "royale"]]
    assert building.rooms("Bo") == [["main"]]


def test_an_old_room_that_opens_later_joins_her_even_after_a_rename(building):
    building.had("monday", "Ana", "hers")
    ana = building.join("monday", "Ana", "hers")
    building.rename(ana, "Annie")
    building.had("royale", "Ana", "hers")
    building.join("royale", "Ana", "hers")
    assert building.rooms("Annie") == [["monday", "royale"]]


def test_old_seats_with_two_secrets_are_joined_only_when_both_are_shown(building):
    building.had("monday", "Ana", "written", locker="a")
    for room in "main", "race":
        building.had(room, "Ana", f"made for {room}")
    assert building.sign_in("Ana", "wrong", main="made for main") is None
    building.sign_in("Ana", "written", main="made for main", race="stale")
    assert building.rooms("Ana") == [["main", "monday"], ["race"]]

    # Her phone has only the seat's secret. It still plays, but opens no code.
    assert building.join("main", "Ana", "made for main") == building.join("main", "Ana", "written")
    assert building.save("monday", "Ana", "made for main") == "wrong_secret"


def test_a_browsers_secret_is_never_joined_to_anothers_code(building):
    building.had("monday", "Ana", "one Ana's", locker="a")
    building.had("friday", "Ana", "the other's", locker="b")
    building.sign_in("Ana", "one Ana's", friday="the other's")
    assert building.rooms("Ana") == [["friday"], ["monday"]]


def test_with_no_secret_of_her_own_the_first_seat_that_opens_gives_her_one(building):
    for room in "main", "race":
        building.had(room, "Ana", f"made for {room}")
    _, index = building.sign_in("Ana", arena="stale", race="made for race", main="made for main")
    assert index == 1
    assert building.save("monday", "Ana", "made for main").rooms.keys() == {
        "main",
        "race",
        "monday",
    }
    assert building.save("monday", "Ana", "made for race") == "wrong_secret"


def test_twins_in_an_old_checkpoint_become_one_owner_and_look_alikes_stay_two():
    seats = [
        {"id": id, "name": name, "lock": None, "crowns": crowns, "country": None}
        for id, (name, crowns) in enumerate([("ana\u200b", 0), ("ana", 1), ("\u0430na", 0)])
    ]
    body = {"game": "snake", "generation": 0, "seats": seats, "guests": 0, "play": {}}
    saved = checkpoints.unpack(msgspec.msgpack.encode((3, body)))
    assert [seat.id for seat in saved.seats] == [1, 2]
    roll = Roll()
    for _ in range(2):
        roll.apply(members_for("main", saved.old_owners, roll))
    assert [person.name for person in roll.roster("main")] == ["ana", "\u0430na"]
