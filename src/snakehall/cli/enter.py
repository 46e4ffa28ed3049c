from typing import Annotated

from typer import Argument, Option

from .options import AddressArgument

_Name = Annotated[str, Option(help="Your name in the contest.")]
_Room = Annotated[str | None, Option(help="Default: the one in the URL, or contest.")]
_Secret = Annotated[
    str | None,
    Option(
        envvar="SNAKEHALL_SECRET",
        help="The name's secret. Default: one that is made for the name, and kept in "
        "~/.snakehall/secrets.",
    ),
]


def enter(
    brain: Annotated[str, Argument(help="A Python file, or a folder with a brain.py.")],
    name: _Name,
    address: AddressArgument = "localhost",
    room: _Room = None,
    secret: _Secret = None,
) -> None:
    """Hand a brain in to a contest. The server then plays it, and you can leave."""
    from urllib.parse import urlencode

    from ..client import entering
    from ..client.address import read_address
    from ..client.secret_file import claim_name
    from ..mistakes import MistakeError
    from ..players.console import Console
    from ..players.python_file import PythonFile
    from ..programs.any_brain import find_brain

    source = find_brain(brain)
    if not isinstance(source, PythonFile):
        raise MistakeError(
            "Only a Python brain can be handed in. To play in a contest with any other, keep "
            '"snakehall bot" running.'
        )
    server = read_address(address, room, usual_room="contest")
    claim = claim_name(name, secret)
    console = Console()
    console.show("Handing it in. The server first tries it, which may take a minute.")
    answer = entering.enter(source.untrusted(), server, claim)

    page = f"{server.url('http')}/play/{server.room}?{urlencode({'name': answer['name']})}"
    console.show(f"It is entered in {server.room} as {answer['name']}. You can leave now.")
    console.show(f"Its rank, and replays of its games: {page}")
    if error := answer["entry"]["error"]:
        console.show(f"But some of its moves went wrong: {error}")
    if claim.news:
        console.show(claim.news)


def withdraw(
    name: _Name, address: AddressArgument = "localhost", room: _Room = None, secret: _Secret = None
) -> None:
    """Take your entry out of a contest."""
    from ..client import entering
    from ..client.address import read_address
    from ..client.secret_file import claim_name
    from ..players.console import Console

    server = read_address(address, room, usual_room="contest")
    answer = entering.withdraw(server, claim_name(name, secret))
    Console().show(f"The server no longer plays for {answer['name']} in {server.room}.")
