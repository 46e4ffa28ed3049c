import pytest

from snakehall.mistakes import MistakeError
from snakehall.rooms.kinds import kind_of
from snakehall.rooms.reading import default_room, read_room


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
        ("arena", {"contest": True}, "contest", "arena"),
    ],
)
def test_a_name_implies_a_preset_or_a_kind_and_keys_override_it(name, keys, kind, preset):
    room = read(name, **keys)
    assert kind_of(room.rules).name == kind
    assert room.preset == preset


@pytest.mark.parametrize("name", ["main", "battle", "tictactoe", "contest"])
def test_a_default_room_is_what_an_empty_table_gives(name):
    assert default_room(name) == read(name)


def test_a_mistake_in_an_implied_contest_says_how_to_have_an_ordinary_room():
    with pytest.raises(MistakeError, match=r"bodies collide.*contest = false"):
        read("contest", rules="crowns")
