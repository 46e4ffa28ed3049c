"""Nobody sits beside a name that they could pass for."""

import pytest

from snakehall.rooms.commands import Join
from tests.rooms.hall import Hall
from tests.rooms.table import Table

CYRILLIC_ANA = "\u0430na"


@pytest.mark.parametrize(
    "pair",
    [
        ("ana", CYRILLIC_ANA),
        ("jo-1", "jo\u20101"),
        ("Ben", "\u0392en"),
        ("Tom", "\u0422\u043ern"),
        ("Zo\u00eb", "Zo\u0451"),
        ("lo", "\u05d5o"),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_a_look_alike_is_refused(pair, order):
    first, second = pair[::order]
    table = Table()
    table.join(1, first)
    assert table.join(2, second) == "name_taken"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Amie", "Arnie"),
        ("Il", "ll"),
        ("B0", "BO"),
        ("Zoe", "Zo\u00eb"),
        ("anna", "\u0430\u043d\u043d\u0430"),
    ],
)
def test_names_that_differ_or_are_both_ascii_sit_together(first, second):
    table = Table()
    table.join(1, first)
    assert table.join(2, second).name == second


def test_nobody_passes_for_a_house_bot_or_a_removed_name():
    hall = Hall()
    assert hall.do(1, Join("careful\u20101")) == ["name_taken"]
    hall.room.remove_names(frozenset(["ana"]), 0)
    assert hall.do(1, Join(CYRILLIC_ANA)) == ["invalid_name"]
