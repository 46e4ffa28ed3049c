"""The targets of `make fuzz`, on their seeds and on seeded damage to those."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from snakehall.protocols import PROTOCOLS, inspection
from tests.fuzz.targets import ODD_ENTRIES, SNAKE, TARGETS, seeds


@pytest.mark.parametrize("name", TARGETS)
def test_no_input_is_a_fault_of_ours(name):
    legal = seeds(name)
    assert len(legal) >= 2
    for seed in legal:
        TARGETS[name](seed)

    @given(st.sampled_from(legal), st.integers(0, 999), st.integers(0, 3), st.binary(max_size=3))
    def damaged(seed, place, length, patch):
        place %= len(seed) + 1
        TARGETS[name](seed[:place] + patch + seed[place + length :])

    damaged()


@pytest.mark.parametrize("entry", ODD_ENTRIES, ids=bytes.hex)
def test_a_turn_with_an_odd_extra_key_is_still_shown_as_a_turn(entry):
    found = inspection.inspect(
        PROTOCOLS["oxidar"], SNAKE, b"\x83\xa4type\xa4turn\xa3dir\x01" + entry
    )
    assert (found.sender, found.messages[0]["type"], found.messages[0]["dir"]) == (
        "client",
        "turn",
        1,
    )
