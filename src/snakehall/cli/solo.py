import sys
from contextlib import ExitStack
from typing import TYPE_CHECKING, Annotated

from typer import Option

if TYPE_CHECKING:
    from ..games.snake.rules import SnakeRules
    from ..match.player import Player
    from ..players.console import Console
    from ..programs.sources import ProgramSource


def solo(
    brain: Annotated[
        str | None,
        Option(metavar="BRAIN", help="Let a brain, a starter, run:COMMAND or a house bot play."),
    ] = None,
    rules: Annotated[
        str | None,
        Option(help="A snake preset such as battle, or a room of config.toml. Default: solo."),
    ] = None,
    against: Annotated[
        list[str] | None, Option(metavar="BRAIN", help="A rival. Give it again for more.")
    ] = None,
    seed: int = 42,
    width: Annotated[int | None, Option(help="Default: that of the rules.")] = None,
    height: Annotated[int | None, Option(help="Default: that of the rules.")] = None,
    tick_ms: Annotated[
        int | None,
        Option(min=0, max=60_000, help="0 runs at full speed. Default: that of the rules."),
    ] = None,
    plain: Annotated[
        bool, Option("--plain", help="Print each tick's picture. The default without a terminal.")
    ] = False,
) -> None:
    """Play or practise, with no server."""
    from ..games.snake.rules import PRESETS
    from ..players.console import Console
    from ..players.limits import USUAL_URL_MS
    from ..terminal.practice import Practice
    from ..terminal.solo import ScreenConsole, play_on_screen, play_plainly
    from .rules import find_rules, resize

    chosen = resize(find_rules(rules).rules if rules else PRESETS["solo"], width, height)
    pace_ms = chosen.tick_ms if tick_ms is None else tick_ms
    seed %= 2**31
    screen = ScreenConsole() if sys.stdout.isatty() and not plain else None
    console = screen or Console(stdout=sys.stderr.fileno())
    with ExitStack() as stack:
        if screen:
            stack.callback(screen.print_all)
        url_ms = tick_ms or USUAL_URL_MS
        players = _start_players(brain, against or [], chosen, console, seed, url_ms, stack)
        practice = Practice(chosen, players, seed, move_ms=pace_ms)
        if screen:
            play_on_screen(practice, screen, pace_ms)
        else:
            play_plainly(practice, pace_ms)
    if practice.over and (against or (brain and screen)):
        Console().show(practice.outcome())
    if screen:
        print(f"Final score: {practice.score}")


def _start_players(
    yours: str | None,
    rivals: list[str],
    rules: "SnakeRules",
    console: "Console",
    seed: int,
    url_ms: int,
    stack: ExitStack,
) -> dict[str, "Player"]:
    from ..match.match import YOU, player_seed
    from ..players.sources import unique_names
    from ..programs.any_brain import find_brain
    from ..programs.sources import ProgramSource

    your_brain = find_brain(yours) if yours else None
    rival_brains = [find_brain(rival) for rival in rivals]
    names = unique_names([YOU, *(brain.name for brain in rival_brains)])
    players = {}
    for place, brain in enumerate([your_brain, *rival_brains]):
        if isinstance(brain, ProgramSource):
            players[names[place]] = _start_program(brain, rules, console, url_ms, stack)
        elif brain:
            player = brain.watch(console, player_seed(seed, place), lambda _: url_ms)
            players[names[place]] = stack.enter_context(player)
            player.start()
    return players


def _start_program(
    brain: "ProgramSource", rules: "SnakeRules", console: "Console", move_ms: int, stack: ExitStack
) -> "Player":
    from ..programs.player import Program
    from .workspace import temporary_workspace

    workspace = stack.enter_context(temporary_workspace())
    program = stack.enter_context(Program(brain.built(workspace), rules, move_ms, console))
    program.start()
    return program
