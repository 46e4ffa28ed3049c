import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from .options import DEFAULT_DATA, DataOption

if TYPE_CHECKING:
    from ..tournament.standings import Standing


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
    report: Annotated[
        Path | None, Option(metavar="DIR", help="Write marks.csv, and a page for each entrant.")
    ] = None,
    data: DataOption = DEFAULT_DATA,
    json: Annotated[bool, Option("--json", help="Print the standings as JSON.")] = False,
) -> None:
    """Rank brains over many games. It runs their code as you: it is no sandbox."""
    import secrets

    import msgspec

    from ..mistakes import MistakeError
    from ..players import console
    from ..players.limits import USUAL_MOVE_MS, USUAL_URL_MS
    from ..server.config import load_config
    from ..storage.replay_folder import ReplayFolder
    from ..tournament.referee import Referee
    from ..tournament.report import Reporter
    from ..tournament.submissions import gather
    from ..tournament.tournament import Tournament
    from .progress import progress_bar
    from .rules import find_rules

    config, tell = load_config(None), console.Console().show
    preset, chosen = find_rules(rules)
    skipped: list[str] = []

    def skip(path: Path, why: str) -> None:
        skipped.append(path.name)
        tell(f"Skipped {path}: {why}.")

    if len(entrants := gather(brains, skip)) < 2:
        raise MistakeError("A tournament needs two brains or more, such as: mine.py greedy")
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    folder = ReplayFolder(data / "replays", config.server.max_replay_bytes)
    data_option = [] if data == DEFAULT_DATA else ["--data", str(data)]
    if reporter := report and Reporter(report, folder, preset, data_option):
        reporter.prepare()
    event = Tournament(
        Referee(chosen, ticks, move_ms or USUAL_MOVE_MS, move_ms or USUAL_URL_MS),
        seed,
        entrants,
        folder,
        tell,
    )
    stopped = False
    try:
        with progress_bar("Playing") as show:
            for done, total in event.run(games, snakes_per_game):
                show("Playing", done, total)
    except KeyboardInterrupt:
        stopped = True
        tell(f"Stopped after {len(event.standings.replays)} games. These are the standings so far.")

    entries, replays = event.standings.ranked(), event.standings.replays
    if json:
        summary = {"seed": seed, "rules": rules, "games": games, "turns": event.standings.turns}
        print(
            msgspec.json.encode(
                {**summary, "standings": [e.as_json() for e in entries], "replays": replays}
            ).decode()
        )
    else:
        _print_table(entries)
        print(f"--rules {rules} --games {games} --seed {seed}. Replays: {data / 'replays'}")
        for entry in entries:
            if entry.loaded and entry.first_fault:
                tell(f"{entry.name}: {entry.first_fault}")
        if skipped:
            tell(f"These have no mark, since they were skipped: {', '.join(skipped)}")
    if reporter:
        reporter.write(entries)
    if stopped:
        sys.exit(130)


def _print_table(entries: list["Standing"]) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table("#", "brain", "rating", "games", "wins", "crowns", "food", "games with faults")
    table.columns[1].overflow, table.columns[2].no_wrap = "fold", True
    for e in entries:
        rating = f"{e.rating:.1f} ± {e.uncertainty:.1f}" if e.games else "-"
        cells = e.rank, e.name, rating, e.games, e.wins, e.crowns, e.food, e.faults
        table.add_row(*(Text(str(cell)) for cell in cells), end_section=e.told_apart)
    Console().print(table)
    print("A line parts neighbours that have been told apart. Elsewhere, the order may be luck.")
