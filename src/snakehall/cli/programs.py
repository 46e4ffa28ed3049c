"""Programs in commands: trusting them, building them, and running them against a server."""

import itertools
import sys
from contextlib import ExitStack
from pathlib import Path
from tempfile import mkdtemp

from ..client.address import Address
from ..mistakes import MistakeError
from ..players.console import Console
from ..players.sources import BrainSource
from ..wording.numbering import name_copies
from ..wording.quoting import printable
from .workspace import temporary_workspace

_WAKE_S = 0.2


def check_is_trusted(brain: BrainSource, option: str) -> None:
    if brain.kind == "program" and not brain.trusted:
        raise MistakeError(
            f"{printable(brain.name)} is a program, which cannot run in the sandbox, and can do "
            f"whatever you can. If you trust it, add {option}."
        )


def built(brain: BrainSource, workspace: Path) -> BrainSource:
    """Build a starter, in a folder of its own. Any other brain is returned as it is."""
    if brain.kind != "program":
        return brain
    from ..programs.building import build  # slow to import

    return build(brain, Path(mkdtemp(dir=workspace)), Console().show)


def play_program(
    brain: BrainSource, address: Address, name: str | None, count: int, secret: str | None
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
        brain = built(brain, workspace)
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
