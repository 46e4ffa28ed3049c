from typing import Annotated

from typer import Argument, Option


def battlesnake(
    brain: Annotated[
        str,
        Argument(help="A Python file, a folder with a brain.py, or a house bot such as expert."),
    ],
    host: Annotated[str, Option(help="0.0.0.0 lets other computers call it.")] = "127.0.0.1",
    port: Annotated[
        int, Option(envvar="PORT", min=0, max=65535, help="0 takes any free port.")
    ] = 8000,
) -> None:
    """Serve a brain as a Battlesnake bot. Saving any of its files reloads it."""
    from ..programs.any_brain import find_brain
    from ..server.battlesnake.serve import serve_brain

    serve_brain(find_brain(brain), host, port)
