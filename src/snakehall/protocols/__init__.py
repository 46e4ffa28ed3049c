"""The wire protocols: bytes to and from commands and frames. No I/O."""

from . import native, oxidar, packet, slash, temper, tictactoe

PROTOCOLS = {
    wire.name: wire
    for wire in (oxidar.WIRE, native.WIRE, temper.WIRE, slash.WIRE, packet.WIRE, tictactoe.WIRE)
}
