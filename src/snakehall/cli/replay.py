import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .options import DEFAULT_DATA, DataOption


def replay(
    file: Annotated[
        str,
        Argument(
            metavar="ID_OR_FILE", help="A replay's id or file, or what `battlesnake play -o` wrote."
        ),
    ],
    tick: Annotated[int | None, Option(min=0, help="Open here, paused.")] = None,
    follow: Annotated[
        str | None, Option(metavar="NAME", help="Mark this snake, and keep it in view.")
    ] = None,
    data: DataOption = DEFAULT_DATA,
) -> None:
    """Play a replay in this terminal."""
    import asyncio

    from ..terminal.app import show_when_ready
    from ..terminal.replay import KEYS, ReplaySource

    source = ReplaySource(_find_replay(file, data), tick, follow)
    asyncio.run(show_when_ready(source, KEYS, source.attach))
    source.check_whole()


def _find_replay(id_or_file: str, data: Path) -> Path:
    from ..mistakes import MistakeError
    from ..storage.replay_folder import SUFFIX
    from ..wording.quoting import quote

    # The last two are for a tournament's report, which has its replays beside its pages.
    folders = [data / "replays", data / "replays/ladder", Path("replays"), Path(".")]
    candidates = [Path(id_or_file)]
    candidates += [folder / (id_or_file + SUFFIX) for folder in folders]
    for path in candidates:
        if os.path.isfile(path):  # unlike Path.is_file, it never raises
            return path
    raise MistakeError(
        f"There is no replay {quote(id_or_file)} here, or in {data}. A server shows its own in "
        "the browser, at /replay/ID."
    )
