from typing import Annotated

from typer import Argument, Option

from .options import AddressArgument, RoomOption


def bot(
    brain: Annotated[
        str,
        Argument(
            help="A Python file, a folder with a brain.py, a starter, run:COMMAND, a Battlesnake "
            "bot's URL, or a house bot, such as expert or (tic-tac-toe) perfect."
        ),
    ],
    address: AddressArgument = "localhost",
    name: Annotated[str | None, Option(help="Default: the brain's name.")] = None,
    room: RoomOption = None,
    count: Annotated[int, Option(min=1, max=200, help="Play as this many, numbered.")] = 1,
    secret: Annotated[
        str | None,
        Option(
            envvar="SNAKEHALL_SECRET",
            help="Keeps others from taking your name. Default: one that is made for the name, "
            "and kept in ~/.snakehall/secrets.",
        ),
    ] = None,
) -> None:
    """Let a brain play on a server. Saving any of its files reloads it."""
    import asyncio

    from ..client.address import read_address
    from ..client.online_bot import play_snake, play_tictactoe
    from ..programs.any_brain import find_brain
    from ..programs.sources import ProgramSource
    from .programs import play_program

    if brain == "perfect":
        server = read_address(address, room, usual_room="tictactoe")
        asyncio.run(play_tictactoe(server, name or None, count, secret))
        return
    source = find_brain(brain)
    server = read_address(address, room)
    if isinstance(source, ProgramSource):
        play_program(source, server, name, count, secret)
    else:
        play_snake(source, server, name, count, secret)
