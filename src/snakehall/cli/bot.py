from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .options import AddressArgument, RoomOption, SecretOption


def bot(
    brain: Annotated[
        str,
        Argument(help="A Python file, or careful, greedy, random or (tic-tac-toe) perfect."),
    ],
    address: AddressArgument = "localhost",
    name: Annotated[str | None, Option(help="Default: the brain's name.")] = None,
    room: RoomOption = None,
    count: Annotated[int, Option(min=1, max=200, help="Play as this many, numbered.")] = 1,
    secret: SecretOption = None,
) -> None:
    """Let a brain play on a server. Saving its file reloads it."""
    import asyncio

    from ..bots.online import play_snake, play_tictactoe
    from ..client.address import read_address

    name = Path(brain).stem if name is None else name
    names = [name] if count == 1 else [f"{name}-{n}" for n in range(1, count + 1)]
    if brain == "perfect":
        asyncio.run(play_tictactoe(read_address(address, room or "tictactoe"), names, secret))
    else:
        play_snake(brain, read_address(address, room), names, secret)
