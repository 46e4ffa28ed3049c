"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

DEFAULT_DATA = Path("snakehall-data")

DataOption = Annotated[Path, Option(metavar="DIR", help="Where scores and replays are kept.")]
ClusterOption = Annotated[
    str | None, Option(metavar="ADDRESS", help="Play the games on this Dask scheduler's workers.")
]
AddressArgument = Annotated[str, Argument(help="A host, host:port, host:port/ROOM or a URL.")]
RoomOption = Annotated[str | None, Option(help="Default: the one in the URL, or main.")]
ProtocolOption = Annotated[str, Option(help="native, oxidar, temper, slash, packet or tictactoe.")]
SecretOption = Annotated[
    str | None, Option(envvar="SNAKEHALL_SECRET", help="Keeps others from taking your seat.")
]
