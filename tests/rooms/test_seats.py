import pytest
from hypothesis import given
from hypothesis import strategies as st

from snakehall.names import name_key
from snakehall.rooms.commands import Disconnect, Leave, Unfollow
from snakehall.rooms.notices import Joined, Left
from snakehall.rooms.snake.frames import Standing
from tests.rooms.table import Table


@pytest.mark.parametrize(
    "name", ["ana", " ana ", "李雷", "👩‍👩‍👧", "x" * 64, "e\u0301" * 64, "<b>", "שלום"]
)
def test_a_name_is_broadcast_as_it_was_sent(name):
    table = Table()
    assert table.join(1, name) == Joined(0, name)
    assert table.snake(name)


@pytest.mark.parametrize(
    ("name", "code"),
    [("", "empty_name"), (" \t", "empty_name")]
    + [
        (name, "invalid_name")
        for name in ("x" * 65, "a\n", "\x1b[2J", "a\x85b", "\u202eab", "a\u2066")
    ],
)
def test_names_that_are_refused(name, code):
    assert Table().join(1, name) == code


def test_names_that_are_equal_once_trimmed_and_normalised_are_one_seat():
    table = Table()
    table.join(1, "Zo\u00eb")
    assert table.join(2, " Zoe\u0308") == "name_taken"
    table.do(1, Disconnect())
    assert table.join(2, " Zoe\u0308") == Joined(0, " Zoe\u0308")


def test_a_seat_is_held_then_resumed_then_expires():
    table = Table(snake_win_length=5, leaderboard_interval_ticks=1)
    table.join(1, "ana")
    table.feed(0)
    table.tick()
    before = table.snake("ana")
    table.do(1, Disconnect())
    frame = table.tick(299)
    assert frame.state.snakes == ()
    assert frame.leaderboard.players == (Standing("ana", 1, 0, False),)
    table.join(2, "ana")
    assert table.snake("ana") == before and before.crowns == 1
    table.do(2, Disconnect())
    table.tick(301)
    table.join(3, "ana")
    assert table.snake("ana").crowns == 0


def test_ids_are_the_lowest_free_and_held_seats_do_not_fill_the_room():
    table = Table(max_players=2)
    table.join(1, "a")
    table.join(2, "b")
    assert table.join(3, "c") == "at_capacity"
    table.do(1, Disconnect())
    assert table.join(3, "c").id == 2
    assert table.join(4, "a") == "at_capacity"
    assert table.do(2, Leave()) == [Left()]
    assert table.join(4, "d").id == 1
    assert table.snake("c").color != table.snake("d").color


def test_the_right_secret_takes_a_seat_and_the_old_sockets_close_does_not_free_it():
    table = Table(max_players=1)
    table.join(1, "ana", "key")
    assert table.join(2, "ana", "guess") == "name_taken"
    assert table.join(2, "ana", "key") == Joined(0, "ana")
    assert table.heard[1] == ["replaced"]
    table.do(1, Disconnect())
    assert table.snake("ana")


def test_a_locked_seat_needs_its_secret_and_an_open_one_never_gains_one():
    table = Table()
    table.join(1, "locked", "key")
    table.join(2, "open")
    table.do(0, Unfollow())
    assert table.join(3, "locked") == table.join(3, "locked", "guess") == "wrong_secret"
    table.join(3, "open", "mine now")
    assert table.join(4, "open", "mine now") == "name_taken"
    table.do(3, Disconnect())
    assert table.join(4, "open") == Joined(1, "open")
    assert "key" not in repr(table.roll.by_id)


def test_wrong_guesses_are_limited_but_do_not_lock_the_owner_out():
    table = Table()
    table.join(1, "ana", "key")
    table.do(1, Disconnect())
    answers = [table.join(2, "ana", guess, address="b") for guess in [*"12345", "key"]]
    assert answers == ["wrong_secret"] * 5 + ["too_many_guesses"]
    assert table.join(3, "ana", "key", address="a") == Joined(0, "ana")
    table.now += 10
    assert table.join(2, "ana", "key", address="b") == Joined(0, "ana")


def test_endless_new_names_push_out_only_each_other():
    table = Table(max_held_seats=10)
    table.join(1, "ana")
    table.tick(5)
    table.do(1, Disconnect())
    for n in range(2, 200):
        table.join(n, f"spam{n}")
        table.do(n, Disconnect())
    assert len(table.room.seats.by_id) == 10
    assert table.room.seats.named("ana")


def test_a_nameless_seat_ends_with_its_connection():
    table = Table()
    table.join(1, "guest-1")
    assert table.join(2, None, anonymous=True) == Joined(1, "guest-2")
    table.do(2, Disconnect())
    assert list(table.room.seats.by_id) == [0]


@pytest.mark.parametrize(
    "name", [*"\u200b\u200e\u2062\u3164\u2800\ufe0f\U000e0041", " \u200d\xad "]
)
def test_a_name_that_cannot_be_seen_is_refused(name):
    assert Table().join(1, name) == "invalid_name"


@pytest.mark.parametrize(
    ("playing", "twin"),
    [
        *(("ana", f"ana{mark}") for mark in "\u200b\xad\ufeff\u200d\ufe0f\u2800\U000e0041"),
        ("ana", "a\u200cn\u200da"),
        ("ana b", "ana \xa0b"),
        ("Zoë", "Zoe\u034f\u0308"),
        ("аня", "а\u200dн\u200cя"),
        ("😀", "😀\ufe0f\u200d"),
        ("علی", "علی\u200c"),
    ],
)
def test_a_name_that_only_differs_invisibly_is_taken(playing, twin):
    table = Table()
    table.join(1, playing)
    assert table.join(2, twin) == "name_taken"


def test_names_that_look_different_are_different():
    table, england = Table(), "🏴\U000e0067\U000e0062\U000e0065\U000e006e\U000e0067\U000e007f"
    names = [
        "ana",
        "Ana",
        "👩\u200d👧",
        "👩👧",
        "علی\u200cرضا",
        "علیرضا",
        "क्\u200dष",
        "क्ष",
        england,
        "🏴",
    ]
    assert [table.join(n + 1, name).name for n, name in enumerate(names)] == names


@given(
    st.text(st.sampled_from("a é\u0308\u200b\u200c\u200d\ufe0f👩ع्\u2800"), max_size=6),
    st.integers(0, 6),
)
def test_a_zero_width_space_at_either_end_never_makes_a_new_name(name, count):
    assert name_key("\u200b" * count + name + "\u200b") == name_key(name)
