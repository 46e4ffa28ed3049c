"""Which versions of a pupil's code are kept."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from snakehall.storage.lockers import MAX_CODE_BYTES, MAX_VERSIONS, add_version, newest_by

PROGRAM = "".join(f"line {number}\n" for number in range(20))
WEEK_S = 7 * 24 * 3600


def codes(versions):
    return [version.code for version in versions]


def typed(saves):
    versions = []
    for number, code in enumerate(saves):
        versions = add_version(versions, code, is_edit=True, now=number / 2)
    return versions


def test_typing_is_folded_but_a_wipe_keeps_what_was_there():
    versions = []
    for second in range(60):
        versions = add_version(versions, PROGRAM + "x" * second, is_edit=True, now=second)
    versions = add_version(versions, "", is_edit=True, now=60)
    assert codes(versions) == [PROGRAM + "x" * 59, ""]


@pytest.mark.parametrize("characters_a_save", [1, 7, 30])
def test_code_that_is_deleted_a_little_at_a_time_stays_whole_in_one_version(characters_a_save):
    lengths = [*range(len(PROGRAM), 0, -characters_a_save), 0]
    assert codes(typed(PROGRAM[:length] for length in lengths)) == [PROGRAM, ""]


@pytest.mark.parametrize("before", ["return 'up'", PROGRAM])
def test_code_that_is_typed_over_stays(before):
    after = "y" * 200
    assert codes(typed([before, *(after[:length] for length in range(1, 201))])) == [before, after]


def test_a_slip_that_is_taken_back_leaves_no_version():
    endings = "retrun", "ret", "re", "retu", "return 1"
    assert codes(typed(PROGRAM + ending for ending in endings)) == [PROGRAM + "return 1"]


def test_typing_never_folds_a_version_that_was_kept_on_purpose():
    versions = add_version(typed([PROGRAM + "old"]), PROGRAM, is_edit=False, now=1)
    versions = add_version(versions, PROGRAM + "newer", is_edit=True, now=2)
    assert codes(versions) == [PROGRAM + "old", PROGRAM + "newer"]


def test_the_last_version_of_each_lesson_outlasts_a_term_of_edits():
    versions = []
    for week in range(12):
        for minute in range(45):
            now = week * WEEK_S + minute * 60
            versions = add_version(versions, f"{week} {minute}", is_edit=False, now=now)
    assert {f"{week} 44" for week in range(12)} <= set(codes(versions))


@given(
    st.lists(
        st.tuples(st.sampled_from([0, 10, 90_000, MAX_CODE_BYTES]), st.booleans()), max_size=50
    )
)
def test_the_newest_is_always_kept_and_a_locker_is_bounded(saves):
    versions = []
    for number, (size, is_edit) in enumerate(saves, 1):
        versions = add_version(versions, "x" * size, is_edit, now=number * 100)
        assert (versions[-1].number, len(versions[-1].code)) == (number, size)
        assert len(versions) <= MAX_VERSIONS
        assert sum(map(len, codes(versions))) <= 2 * MAX_CODE_BYTES


def test_what_was_saved_at_the_deadline_outlasts_any_later_edits():
    versions = typed([PROGRAM, PROGRAM + "in time"])
    for second in range(2, 200):
        is_typing = second < 100
        code = PROGRAM + "in time" + "x" * (second if is_typing else MAX_CODE_BYTES - 1000 + second)
        versions = add_version(versions, code, is_edit=is_typing, now=second, deadline=1)
    assert newest_by(versions, deadline=1).code == PROGRAM + "in time"
    assert newest_by(versions, deadline=199) is versions[-1]
    assert newest_by(versions, deadline=-1) is None
