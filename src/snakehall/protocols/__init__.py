"""The wire protocols, which turn bytes into commands and frames into bytes. They do no I/O."""

from ..mistakes import MistakeError
from ..wording.quoting import quote
from ..wording.suggestions import suggest
from . import native, oxidar, packet, slash, temper, tictactoe
from .wire import Wire

PROTOCOLS = {
    wire.name: wire
    for wire in (oxidar.WIRE, native.WIRE, temper.WIRE, slash.WIRE, packet.WIRE, tictactoe.WIRE)
}


def find_protocol(name: str) -> Wire:
    if name not in PROTOCOLS:
        raise MistakeError(f"There is no protocol {quote(name)}. {suggest(name, PROTOCOLS)}")
    return PROTOCOLS[name]
