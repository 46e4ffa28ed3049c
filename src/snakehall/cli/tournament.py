import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ..players.limits import LONGEST_GAME
from .options import DEFAULT_DATA, ClusterOption, DataOption

if TYPE_CHECKING:
    from ..match.player import Report
    from ..tournament.standings import Standing, Standings
    from ..tournament.tournament import Tournament


def tournament(
    brains: Annotated[
        list[str],
        Argument(
            metavar="BRAIN...",
            help="Files, folders, zips, starters, run:COMMAND, Battlesnake URLs or house bots. "
            "NAME=BRAIN names one.",
        ),
    ],
    games: Annotated[int, Option(min=1, max=100_000, help="How many each entrant plays.")] = 30,
    seed: Annotated[str | None, Option(help="Repeats a tournament. Default: a new one.")] = None,
    rules: Annotated[
        str, Option(help="A snake preset such as battle, or a room of config.toml.")
    ] = "arena",
    snakes_per_game: Annotated[
        int | None, Option(min=2, help="Default: 4 for battle, and otherwise all who fit.")
    ] = None,
    ticks: Annotated[
        int, Option(min=1, max=100_000, help="The longest a game lasts.")
    ] = LONGEST_GAME,
    move_ms: Annotated[
        int | None,
        Option(
            min=1,
            max=60_000,
            help="The time for a move. Default: 200, and 500 for a URL or a program.",
        ),
    ] = None,
    trust: Annotated[
        bool,
        Option("--trust", help="Run programs, and Python outside the sandbox. Read them first."),
    ] = False,
    report: Annotated[
        Path | None, Option(metavar="DIR", help="Write marks.csv, and a page for each entrant.")
    ] = None,
    cluster: ClusterOption = None,
    data: DataOption = DEFAULT_DATA,
    json: Annotated[bool, Option("--json", help="Print the standings as JSON.")] = False,
) -> None:
    """Rank brains over many games. Python brains run in a sandbox."""
    from ..mistakes import MistakeError
    from ..players.console import Console
    from ..players.limits import USUAL_MOVE_MS, USUAL_URL_MS
    from ..server.config import load_config
    from ..storage.replay_folder import ReplayFolder
    from ..tournament.entrants import gather, needs_trust
    from ..tournament.referee import Referee
    from ..tournament.report.of_tournament import TournamentReport
    from ..tournament.seeds import choose_seed
    from ..tournament.tournament import Tournament
    from ..wording.commands import as_options
    from .batch import open_batch
    from .rules import find_rules
    from .sandbox import prepare_sandbox
    from .workspace import temporary_workspace

    tell = Console().show
    replays = ReplayFolder(data / "replays", load_config(None).server.max_replay_bytes)
    preset, chosen = find_rules(rules)
    referee = Referee(chosen, ticks, move_ms or USUAL_MOVE_MS, move_ms or USUAL_URL_MS)
    chosen_seed = choose_seed(seed)

    with temporary_workspace() as workspace, open_batch(cluster, trust) as pool:
        entrants = gather(brains, workspace, [each.absolute() for each in (report, data) if each])
        if trust:
            entrants = {name: entrant.trusted() for name, entrant in entrants.items()}
        players = {name: entrant.brain for name, entrant in entrants.items() if entrant.brain}
        for name, entrant in entrants.items():
            if entrant.is_program and not (trust or entrant.problem):  # it was named by itself
                raise needs_trust(name, "--trust")
            if entrant.problem:
                subject = name if entrant.brain else f"Skipped {name}"
                tell(f"{subject}: {entrant.note_to_teacher}")
        if len(players) < 2:
            raise MistakeError("A tournament needs two brains or more, such as: mine.py greedy")
        data_option = [] if data == DEFAULT_DATA else ["--data", str(data)]
        writer = TournamentReport(report, entrants, preset, data_option, tell) if report else None
        players = {name: brain.built(workspace) for name, brain in players.items()}
        prepare_sandbox(players.values())
        event = Tournament(referee, chosen_seed, players, replays, tell)
        has_finished = _play(event, event.run(pool, games, snakes_per_game), tell)

    ranked = event.standings.ranked()
    if json:
        _print_json({"seed": chosen_seed, "rules": rules, "games": games}, event.standings, ranked)
    else:
        _print_table(ranked)
        options = {
            "--rules": rules,
            "--games": games,
            "--seed": chosen_seed,
            "--snakes-per-game": snakes_per_game,
            "--ticks": None if ticks == LONGEST_GAME else ticks,
            "--move-ms": move_ms,
            "--trust": trust,
        }
        print(f"To repeat this: {as_options(options)}\nThe replays are in {data / 'replays'}")
        tell_of_faults(ranked, tell)
        if skipped := [name for name in entrants if name not in players]:
            tell(f"These have no mark, since they were skipped: {', '.join(skipped)}")
    if writer:
        writer.write(ranked)
    if not has_finished:
        sys.exit(130)


def _play(event: "Tournament", counts: Iterator[tuple[int, int]], tell: "Report") -> bool:
    """Return False if it has ended early."""
    from ..pool.batch import BatchLostError
    from .progress import progress_bar

    try:
        with progress_bar("Playing") as show:
            for done, total in counts:
                show("Playing", done, total)
    except (KeyboardInterrupt, BatchLostError) as error:
        if isinstance(error, BatchLostError):
            tell(str(error))
        tell(f"Stopped after {len(event.standings.replays)} games. These are the standings so far.")
        return False
    return True


def tell_of_faults(ranked: list["Standing"], tell: "Report") -> None:
    from ..tournament.report.feedback import NEVER_STEERS

    for standing in ranked:
        if standing.loaded and standing.first_fault:
            tell(f"{standing.name}: {standing.first_fault}")
        if standing.never_steers:
            tell(f"{standing.name}: {NEVER_STEERS}")


def _print_json(options: dict[str, object], totals: "Standings", ranked: list["Standing"]) -> None:
    import msgspec

    summary = {
        **options,
        "turns": totals.turns,
        "standings": [standing.as_json() for standing in ranked],
        "replays": totals.replays,
    }
    print(msgspec.json.encode(summary).decode())


def _print_table(standings: list["Standing"]) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    table = Table(
        "#",
        Column("brain", overflow="fold"),
        Column("rating", no_wrap=True),
        "games",
        "wins",
        "crowns",
        "food",
        "games with faults",
    )
    for each in standings:
        rating = f"{each.rating:.1f} ± {each.uncertainty:.1f}" if each.games else "-"
        cells = (each.rank, each.name, rating)
        counts = (each.games, each.wins, each.crowns, each.food, each.faults)
        table.add_row(*(Text(str(cell)) for cell in cells + counts), end_section=each.told_apart)
    Console().print(table)
    print("A line between two rows means a real difference. With no line, it may be luck.")
