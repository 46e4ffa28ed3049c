import json

import msgspec
import pytest

from snakehall.mistakes import MistakeError
from snakehall.rooms.commands import Join
from snakehall.rooms.kinds import kind_of
from snakehall.rooms.reading import default_room, read_room, read_stored_room
from tests.rooms.table import Table


def read(name, **keys):
    return read_room(name, keys, f"[rooms.{name}]", 1024)


@pytest.mark.parametrize(
    ("name", "keys", "kind", "preset"),
    [
        ("finals", {}, "snake", "crowns"),
        ("race", {}, "snake", "race"),
        ("battle", {}, "snake", "battle"),
        ("battle", {"rules": "crowns"}, "snake", "crowns"),
        ("tictactoe", {}, "tictactoe", "tictactoe"),
        ("contest", {}, "contest", "battle"),
        ("contest", {"tick_ms": 100}, "contest", "battle"),
        ("contest", {"rules": "race"}, "contest", "race"),
        ("contest", {"contest": False}, "snake", "crowns"),
        ("cup", {"contest": True}, "contest", "battle"),
        ("arena", {"contest": True}, "contest", "battle"),
        ("royale", {}, "snake", "royale"),
        ("constrictor", {"contest": True}, "contest", "constrictor"),
    ],
)
def test_a_name_implies_a_preset_or_a_kind_and_keys_override_it(name, keys, kind, preset):
    room = read(name, **keys)
    assert kind_of(room.rules).name == kind
    assert room.preset == preset


@pytest.mark.parametrize("name", ["main", "battle", "tictactoe", "contest"])
def test_a_default_room_is_what_an_empty_table_gives(name):
    assert default_room(name) == read(name)


@pytest.mark.parametrize("name", ["royale", "constrictor"])
@pytest.mark.parametrize("keys", [{"rules": "crowns"}, {"rules": "battle", "contest": True}])
def test_a_room_that_was_stored_before_its_name_was_a_preset_stays_as_it_was(name, keys):
    stored = msgspec.to_builtins(read(name, **keys))
    for newer_key in "shrink_every_ticks", "hazard_damage", "always_grows":
        del stored["rules"][newer_key]
    assert read_stored_room(json.dumps(stored)) == read(name, **keys)


def test_a_mistake_in_an_implied_contest_says_how_to_have_an_ordinary_room():
    with pytest.raises(MistakeError, match=r"bodies collide.*contest = false"):
        read("contest", rules="crowns")


@pytest.mark.parametrize(
    "keys", [{"max_players": 10}, {"max_entrants": 10}, {"max_players": 10, "max_entrants": 10}]
)
def test_a_contest_seats_as_many_as_it_is_told(keys):
    table = Table("battle", contest=True, **keys)
    for number in range(1, 12):
        table.do(number, Join(f"entrant-{number}"))
    assert table.room.seats.playing == 10
    assert table.room.rules.max_players == 10


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"max_players": 10, "max_entrants": 128}, "max_players (10) and max_entrants (128)"),
        ({"max_players": 128, "max_entrants": 10}, "max_players (128) and max_entrants (10)"),
        ({"max_players": 1001}, "max_players must be a whole number from 1 to 1000"),
        ({"max_entrants": "ten"}, "max_entrants must be a whole number from 1 to 1000"),
        ({"last_snake_wins": False}, "needs last_snake_wins = true"),
        ({"on_win": "reborn"}, 'on_win cannot be "reborn"'),
    ],
)
def test_a_contest_refuses_what_it_would_not_obey(keys, words):
    with pytest.raises(MistakeError) as caught:
        read("cup", contest=True, **keys)
    assert words in str(caught.value)
