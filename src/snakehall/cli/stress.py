from typing import Annotated

from typer import Option

from .options import AddressArgument, ProtocolOption, RoomOption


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
    from ..quoting import printable
    from ..stress.run import stress
    from .progress import progress_bar

    target, rate = read_address(address, room, protocol), rate or (0.5 if spectators else 5)
    with progress_bar("Connecting") as show:
        report = run(stress(target, clients, seconds, spectators, rate, show))
    if json:
        print(msgspec.json.encode(report).decode())
    else:
        for label, value in report.rows():
            print(f"{label + ':':<27}{printable(value)}")
    for warning in report.warnings:
        print(warning, file=sys.stderr)
