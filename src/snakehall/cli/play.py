import getpass
from typing import Annotated

from typer import Option

from .options import AddressArgument, ProtocolOption, RoomOption, SecretOption


def play(
    address: AddressArgument = "localhost",
    name: Annotated[str | None, Option(help="Default: your login name.")] = None,
    room: RoomOption = None,
    protocol: ProtocolOption = "native",
    secret: SecretOption = None,
) -> None:
    """Play in this terminal."""
    if name is None:
        name = getpass.getuser()
    _enter(address, room, protocol, name=name, secret=secret)


def watch(
    address: AddressArgument = "localhost",
    room: RoomOption = None,
    protocol: ProtocolOption = "native",
) -> None:
    """Watch a room in this terminal."""
    _enter(address, room, protocol, name=None, secret=None)


def _enter(
    address: str, room: str | None, protocol: str, name: str | None, secret: str | None
) -> None:
    """Show a room in this terminal. With no name, enter it as a spectator."""
    import asyncio

    from ..client.address import read_address
    from ..client.session import Session
    from ..terminal.app import show_when_ready

    session = Session(read_address(address, room, protocol), name, secret)
    keys = "q quit" if name is None else "arrows or WASD steer  q quit"
    asyncio.run(show_when_ready(session, keys))
