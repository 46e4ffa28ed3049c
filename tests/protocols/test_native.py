"""The native protocol's `hello`, and the encoder that its connections share."""

import json
import sys

import pytest

from snakehall.protocols.native import NativeClient, NativeEncoder, NativeServer
from snakehall.protocols.wire import Hello, Pong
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


@pytest.mark.parametrize("earlier", [1, 2])
@pytest.mark.parametrize("interrupted_at", range(1, 7))
def test_an_encoder_that_another_thread_interrupts_mixes_no_messages(earlier, interrupted_at):
    encoder = NativeEncoder("json", "state")
    pongs = {1: Pong(1), 2: Pong(2), 3: Pong(3)}
    steps = 0

    def echo(id):
        return json.loads(encoder.private(pongs[id]))["id"]

    def interrupt(frame, event, argument):
        """Do what another thread could, between two lines of `private`."""
        nonlocal steps
        if frame.f_code is not NativeEncoder.private.__code__:
            return None
        steps += 1
        if steps == interrupted_at:
            assert echo(3) == 3
        return interrupt

    echo(earlier)
    usual_tracer = sys.gettrace()
    sys.settrace(interrupt)
    try:
        answer = echo(1)
    finally:
        sys.settrace(usual_tracer)
    assert answer == 1
    assert echo(1) == 1
