import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .options import DEFAULT_DATA, DataOption


def replay(
    file: Annotated[
        str, Argument(metavar="ID_OR_FILE", help="A replay's id, or its .jsonl.gz file.")
    ],
    tick: Annotated[int | None, Option(min=0, help="Open here, paused.")] = None,
    follow: Annotated[
        str | None, Option(metavar="NAME", help="Mark this snake, and keep it in view.")
    ] = None,
    data: DataOption = DEFAULT_DATA,
) -> None:
    """Play a replay in this terminal."""
    import asyncio

    from ..mistakes import MistakeError
    from ..quoting import quote
    from ..storage.replay_folder import SUFFIX
    from ..terminal.app import show_when_ready
    from ..terminal.replay import KEYS, ReplaySource

    # A report has its replays beside its pages.
    places = [
        Path(file),
        *(
            Path(folder, file + SUFFIX)
            for folder in (data / "replays", data / "replays/ladder", "replays", ".")
        ),
    ]
    if not (path := next(filter(os.path.isfile, places), None)):
        raise MistakeError(
            f"There is no replay {quote(file)} here, or in {data}. A server shows its own in the "
            "browser, at /replay/ID."
        )
    source = ReplaySource(path, tick, follow)
    asyncio.run(show_when_ready(source, KEYS, source.attach))
