import msgspec
import pytest

from snakehall.rooms.config import Rules
from snakehall.rooms.kinds import decode_member
from snakehall.rooms.reading import PRESETS

RACE = msgspec.to_builtins(PRESETS["race"])


def test_an_unknown_key_in_the_rules_is_ignored():
    assert decode_member(Rules, RACE | {"hazards": 3}) == PRESETS["race"]


@pytest.mark.parametrize(("key", "words"), [("edges", "edges"), ("game", "no known game")])
def test_an_unknown_value_in_the_rules_is_an_error(key, words):
    with pytest.raises(ValueError, match=words):
        decode_member(Rules, RACE | {key: "something-new"})
