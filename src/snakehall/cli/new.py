from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .options import RoomOption


def new(
    language: Annotated[str, Argument(help="python, javascript, rust, go, java, csharp or lua.")],
    folder: Annotated[Path, Argument(metavar="DIR")],
    server: Annotated[str, Option(metavar="ADDRESS", help="Where it will play.")] = "localhost",
    room: RoomOption = None,
) -> None:
    """Write a small bot project, ready to run."""
    from ..client.address import read_address
    from ..players.languages import MAIN_FILES
    from ..starters import STARTERS, make_project, write_project

    files = make_project(language, read_address(server, room))
    write_project(files, folder)
    print(f"Wrote {folder}. It needs {STARTERS[language].needs}.")
    print(f"Run it as its README.md says, then edit move in {MAIN_FILES[language]}.")
