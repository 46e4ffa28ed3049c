from pathlib import Path
from typing import Annotated

from typer import Argument


def replay(
    file: Annotated[Path, Argument(help="One of snakehall-data/replays/*.jsonl.gz")],
) -> None:
    """Play a replay file in this terminal."""
    import asyncio

    from ..terminal.app import show_when_ready
    from ..terminal.replay import KEYS, ReplaySource

    asyncio.run(show_when_ready(ReplaySource(file), KEYS))
