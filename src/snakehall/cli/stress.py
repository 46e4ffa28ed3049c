from typing import Annotated

from typer import Option

from .options import AddressArgument, ProtocolOption, RoomOption

# These are requests a second.
_PLAYER_RATE = 5
_SPECTATOR_RATE = 0.5
_LABEL_WIDTH = 27


def stress(
    address: AddressArgument = "localhost",
    protocol: ProtocolOption = "native",
    room: RoomOption = None,
    clients: Annotated[int, Option(min=1, max=50_000)] = 100,
    seconds: Annotated[float, Option(min=0.1, max=3600, help="How long to measure.")] = 10,
    spectators: Annotated[bool, Option("--spectators", help="Watch instead of playing.")] = False,
    rate: Annotated[
        float | None,
        Option(
            min=0.01, max=1000, help="Requests a second per client. Default: 5, or 0.5 watching."
        ),
    ] = None,
    json: Annotated[bool, Option("--json", help="Print the report as JSON.")] = False,
) -> None:
    """Load a server of your own with simulated clients."""
    import sys

    import msgspec

    from ..client.address import read_address
    from ..clock import run
    from ..stress.run import stress
    from ..wording.quoting import printable
    from .progress import progress_bar

    target = read_address(address, room, protocol)
    if rate is None:
        rate = _SPECTATOR_RATE if spectators else _PLAYER_RATE
    with progress_bar("Connecting") as show:
        report = run(
            stress(
                target,
                clients=clients,
                seconds=seconds,
                spectators=spectators,
                rate=rate,
                progress=show,
            )
        )
    if json:
        print(msgspec.json.encode(report).decode())
    else:
        for label, value in report.rows():
            print(f"{label}:".ljust(_LABEL_WIDTH) + printable(value))
    for warning in report.warnings:
        print(warning, file=sys.stderr)
