"""The `hello` of the native protocol."""

import json

import pytest

from snakehall.protocols.native import NativeClient, NativeServer
from snakehall.protocols.wire import Hello
from snakehall.rooms.config import RoomConfig
from snakehall.rooms.kinds import KINDS


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)
def test_hello_has_the_flag_of_its_kind_and_no_other(kind):
    preset, rules = next(iter(kind.presets.items()))
    greeting = NativeServer(RoomConfig("hall", preset, rules), 65536).greeting().decode()

    usual_keys = {"type", "protocol", "room", "game", "rules"}
    flags = {key: value for key, value in json.loads(greeting).items() if key not in usual_keys}
    assert flags == ({kind.flag: True} if kind.flag else {})

    (hello,) = NativeClient().receive(greeting)
    assert isinstance(hello, Hello)
    assert hello.rules == rules
