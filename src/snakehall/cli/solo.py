import sys
from typing import Annotated

from typer import Option


def solo(
    brain: Annotated[
        str | None, Option(metavar="BRAIN", help="Let a brain, or a house bot, play.")
    ] = None,
    rules: Annotated[str, Option(help="A snake preset, such as battle.")] = "solo",
    against: Annotated[
        list[str] | None, Option(metavar="BRAIN", help="A rival. Give it again for more.")
    ] = None,
    seed: int = 42,
    width: Annotated[int | None, Option(help="Default: the preset's.")] = None,
    height: Annotated[int | None, Option(help="Default: the preset's.")] = None,
    tick_ms: Annotated[int, Option(min=0, max=60_000, help="0 runs at full speed.")] = 200,
    plain: Annotated[
        bool, Option("--plain", help="Print each tick's picture. The default without a terminal.")
    ] = False,
) -> None:
    """Play or practise, with no server."""
    import asyncio
    from contextlib import ExitStack

    from ..match.match import YOU, player_seed
    from ..players.console import Console
    from ..players.sources import find_brain, unique_names
    from ..players.watched import start_player
    from ..terminal.app import show_when_ready
    from ..terminal.practice import Practice, practice_rules
    from ..terminal.solo import ScreenConsole, SoloSource, play_plainly

    screen = None if plain or not sys.stdout.isatty() else ScreenConsole()
    console = screen or Console(stdout=sys.stderr.fileno())
    brains = [find_brain(brain) if brain else None, *map(find_brain, against or ())]
    names = unique_names([YOU, *(each.name for each in brains[1:] if each)])
    chosen = practice_rules(rules, width, height)
    with ExitStack() as stack:
        if screen:
            stack.callback(screen.print_all)
        players = {
            name: stack.enter_context(
                start_player(each, console, player_seed(seed % 2**31, n), float)
            )
            for n, (name, each) in enumerate(zip(names, brains, strict=True))
            if each
        }
        practice = Practice(chosen, players, seed % 2**31, tick_ms or chosen.tick_ms)
        if screen:
            source = SoloSource(practice, screen, tick_ms, by_hand=not brain)
            keys = "Space pause or play again  n step  q quit"
            asyncio.run(
                show_when_ready(
                    source, keys if brain else f"arrows or WASD steer  {keys}", source.attach
                )
            )
        else:
            play_plainly(practice, not brain, tick_ms)
    if (against or (brain and screen)) and practice.over:
        Console().show(practice.outcome())
    if screen:
        print(f"Final score: {practice.score}")
