import sys
from functools import partial
from typing import Annotated

from typer import Option


def solo(
    brain: Annotated[
        str | None, Option(metavar="FILE", help="Let a brain file, or a house bot, play.")
    ] = None,
    seed: int = 42,
    width: int = 20,
    height: int = 10,
    tick_ms: Annotated[int, Option(min=0, max=60_000, help="0 runs at full speed.")] = 200,
    plain: Annotated[
        bool, Option("--plain", help="Print each tick's picture. The default without a terminal.")
    ] = False,
) -> None:
    """Play alone, with no server."""
    from contextlib import redirect_stdout

    from ..bots.brains import open_brain, report_to_stderr, timed
    from ..client.solo import Solo
    from ..terminal.solo import SoloSource, play_plainly

    source = SoloSource(partial(Solo, seed, width, height), tick_ms)
    plain = plain or not sys.stdout.isatty()
    report = report_to_stderr if plain else source.reports.append
    if brain:
        with redirect_stdout(sys.stderr):
            source.brain = open_brain(brain, report, seed)
        if tick_ms:
            source.brain = timed(source.brain, report, tick_ms)
    if plain:
        return play_plainly(source.solo, source.brain, tick_ms)

    import asyncio

    from ..terminal.app import show_when_ready

    asyncio.run(show_when_ready(source, "q quit" if brain else "arrows or WASD steer  q quit"))
    for text in dict.fromkeys(source.reports):
        report_to_stderr(text)
    return print(f"Final score: {source.solo.score}")
