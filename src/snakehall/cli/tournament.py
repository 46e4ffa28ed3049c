import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from .options import DEFAULT_DATA, DataOption

if TYPE_CHECKING:
    from ..tournament.standings import Standing, Standings


def tournament(
    brains: Annotated[
        list[str],
        Argument(
            metavar="BRAIN...",
            help="Files, folders, Battlesnake URLs or house bots. NAME=BRAIN names one.",
        ),
    ],
    games: Annotated[int, Option(min=1, max=100_000, help="How many each entrant plays.")] = 30,
    seed: Annotated[int | None, Option(help="Repeats a tournament. Default: a new one.")] = None,
    rules: Annotated[
        str, Option(help="A snake preset such as battle, or a room of config.toml.")
    ] = "arena",
    snakes_per_game: Annotated[
        int | None, Option(min=2, help="Default: 4 for battle, and otherwise all who fit.")
    ] = None,
    ticks: Annotated[int, Option(min=1, max=100_000, help="The longest a game lasts.")] = 1000,
    move_ms: Annotated[
        int | None,
        Option(min=1, max=60_000, help="The time for a move. Default: 200, and 500 for a URL."),
    ] = None,
    trust: Annotated[
        bool,
        Option("--trust", help="Run Python brains outside the sandbox, as you. Read them first."),
    ] = False,
    report: Annotated[
        Path | None, Option(metavar="DIR", help="Write marks.csv, and a page for each entrant.")
    ] = None,
    data: DataOption = DEFAULT_DATA,
    json: Annotated[bool, Option("--json", help="Print the standings as JSON.")] = False,
) -> None:
    """Rank brains over many games. Python brains run in a sandbox."""
    import secrets

    from ..mistakes import MistakeError
    from ..players.console import Console
    from ..players.limits import USUAL_MOVE_MS, USUAL_URL_MS
    from ..server.config import load_config
    from ..storage.replay_folder import ReplayFolder
    from ..tournament.referee import Referee
    from ..tournament.report import Reporter
    from ..tournament.submissions import gather
    from ..tournament.tournament import Tournament
    from .progress import progress_bar
    from .rules import find_rules
    from .sandbox import prepare_sandbox

    tell = Console().show
    preset, chosen = find_rules(rules)
    skipped: list[str] = []

    def skip(path: Path, why: str) -> None:
        skipped.append(path.name)
        tell(f"Skipped {path}: {why}.")

    entrants = gather(brains, skip)
    if len(entrants) < 2:
        raise MistakeError("A tournament needs two brains or more, such as: mine.py greedy")
    if trust:
        entrants = {name: brain._replace(trusted=True) for name, brain in entrants.items()}
    prepare_sandbox(entrants.values())
    if seed is None:
        seed = secrets.randbelow(1_000_000)
    replays = ReplayFolder(data / "replays", load_config(None).server.max_replay_bytes)
    reporter = None
    if report:
        data_option = [] if data == DEFAULT_DATA else ["--data", str(data)]
        reporter = Reporter(report, replays, preset, data_option)
        reporter.prepare()

    referee = Referee(chosen, ticks, move_ms or USUAL_MOVE_MS, move_ms or USUAL_URL_MS)
    event = Tournament(referee, seed, entrants, replays, tell)
    stopped = False
    try:
        with progress_bar("Playing") as show:
            for done, total in event.run(games, snakes_per_game):
                show("Playing", done, total)
    except KeyboardInterrupt:
        stopped = True
        tell(f"Stopped after {len(event.standings.replays)} games. These are the standings so far.")

    standings = event.standings.ranked()
    if json:
        _print_json({"seed": seed, "rules": rules, "games": games}, event.standings, standings)
    else:
        _print_table(standings)
        print(f"--rules {rules} --games {games} --seed {seed}. Replays: {data / 'replays'}")
        for standing in standings:
            if standing.loaded and standing.first_fault:
                tell(f"{standing.name}: {standing.first_fault}")
        if skipped:
            tell(f"These have no mark, since they were skipped: {', '.join(skipped)}")
    if reporter:
        reporter.write(standings)
    if stopped:
        sys.exit(130)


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
    print("A line parts neighbours that have been told apart. Elsewhere, the order may be luck.")
