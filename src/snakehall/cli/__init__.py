"""The `snakehall` command. Each command imports what it needs when it runs, so --help is quick."""

import io
import sys
from typing import Annotated

import typer

from . import (
    admin,
    battlesnake,
    bot,
    compare,
    enter,
    mark,
    new,
    play,
    replay,
    serve,
    solo,
    stress,
    tournament,
)

app = typer.Typer(
    help="Host, play and write bots for multiplayer snake and tic-tac-toe.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (
    serve.serve,
    admin.admin,
    play.play,
    play.watch,
    solo.solo,
    bot.bot,
    enter.enter,
    enter.withdraw,
    battlesnake.battlesnake,
    new.new,
    compare.compare,
    mark.mark,
    tournament.tournament,
    replay.replay,
    stress.stress,
):
    app.command()(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"snakehall {version('snakehall')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass  # it is here only to declare --version


def main() -> None:
    for stream in sys.stdout, sys.stderr:  # on Windows, a pipe would get the code page
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(prog_name="snakehall")
    except Exception as error:
        from ..mistakes import MistakeError

        if not isinstance(error, MistakeError):
            raise
        sys.exit(str(error))
