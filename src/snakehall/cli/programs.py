"""Programs in commands: running them against a server."""

import itertools
import sys
from contextlib import ExitStack

from ..client.address import Address
from ..mistakes import MistakeError
from ..players.console import Console
from ..programs.sources import ProgramSource
from ..wording.numbering import name_copies
from .workspace import temporary_workspace

_WAKE_S = 0.2


def play_program(
    brain: ProgramSource, address: Address, name: str | None, count: int, secret: str | None
) -> None:
    """Run a program against a server, to which it speaks by itself, until it or a copy ends."""
    import asyncio

    from ..client.link import check_prefix
    from ..programs.process import Process

    if address.prefix:
        # The program itself could only say that it cannot reach the server.
        asyncio.run(check_prefix(address))
    environment = {"SNAKEHALL_SECRET": secret} if secret else {}
    with temporary_workspace() as workspace, ExitStack() as stack:
        brain = brain.built(workspace)
        if brain.build_errors:
            raise MistakeError(f"{brain.name}: {brain.build_errors}")
        processes = []
        for each in name_copies(name or brain.name, count):
            command = [*brain.command, address.native_url, each]
            process = Process(command, brain.folder, Console().show, environment=environment)
            processes.append(stack.enter_context(process))
        for process in itertools.cycle(processes):
            status = process.wait(_WAKE_S)
            if status is not None:
                sys.exit(status)
