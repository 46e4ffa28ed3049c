"""Which versions of a pupil's code are kept."""

from hypothesis import given
from hypothesis import strategies as st

from snakehall.storage.lockers import MAX_CODE_BYTES, MAX_VERSIONS, add_version

PROGRAM = "".join(f"line {number}\n" for number in range(20))
WEEK_S = 7 * 24 * 3600


def codes(versions):
    return [version.code for version in versions]


def test_typing_is_folded_but_a_wipe_keeps_what_was_there():
    versions = []
    for second in range(60):
        versions = add_version(versions, PROGRAM + "x" * second, is_edit=True, now=second)
    versions = add_version(versions, "", is_edit=True, now=60)
    assert codes(versions) == [PROGRAM + "x" * 59, ""]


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
