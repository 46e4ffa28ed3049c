import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from .options import DEFAULT_DATA, ClusterOption, DataOption

if TYPE_CHECKING:
    from ..players.sources import BrainSource
    from ..pool.batch import Batch
    from ..tournament.comparing import Comparison

_MOST_GAMES = 1000


def compare(
    new: Annotated[str, Argument(help="The brain that you have changed, of any kind.")],
    old: Annotated[str, Argument(help="The brain to measure it against.")],
    games: Annotated[
        int, Option(min=2, max=100_000, help="The most that are played.")
    ] = _MOST_GAMES,
    rules: Annotated[str, Option(help="A snake preset, or a room of config.toml.")] = "battle",
    seed: Annotated[str | None, Option(help="Repeats a comparison. Default: a new one.")] = None,
    move_ms: Annotated[
        int | None,
        Option(min=1, max=60_000, help="The time for a move, as in a tournament."),
    ] = None,
    trust: Annotated[
        bool, Option("--trust", help="Run programs, and Python outside the sandbox.")
    ] = False,
    cluster: ClusterOption = None,
    data: DataOption = DEFAULT_DATA,
    json: Annotated[bool, Option("--json", help="Print the result as JSON.")] = False,
) -> None:
    """Say whether a new brain is better than an old one. It stops once the answer is clear."""
    from ..players.console import Console
    from ..tournament.comparing import Comparison
    from ..tournament.seeds import choose_seed
    from ..wording.commands import as_options
    from .batch import open_batch
    from .duels import referee_of_duels
    from .sandbox import prepare_sandbox
    from .tournament import tell_of_faults
    from .workspace import temporary_workspace

    _, referee = referee_of_duels(rules, move_ms)
    chosen_seed = choose_seed(seed)
    with temporary_workspace() as workspace, open_batch(cluster, trust) as pool:
        brains = _find_both(new, old, trust, workspace)
        prepare_sandbox(brains.values())
        comparison = Comparison(referee, chosen_seed, brains)
        has_finished = _play(comparison, pool, games)

    tell_of_faults([comparison.new, comparison.old], Console().show)
    losses = _keep_losses(comparison, data)
    if json:
        quickest = losses[0]["replay"] if losses else None
        more = {"rules": rules, "seed": chosen_seed, "replay": quickest, "kept_losses": losses}
        _print_json(comparison, more)
    else:
        print(_in_a_sentence(comparison))
        for number, loss in enumerate(losses):
            print(f"To see {'another' if number else 'its quickest'} loss: {loss['replay']}")
            if loss["printed"]:
                print(f"  What it printed at each tick is in {loss['printed']}")
        options = {
            "--rules": rules,
            "--seed": chosen_seed,
            "--games": None if games == _MOST_GAMES else games,
            "--move-ms": move_ms,
            "--trust": trust,
        }
        print(f"To repeat this: {as_options(options)}")
    if not has_finished:
        sys.exit(130)


def _find_both(new: str, old: str, trust: bool, workspace: Path) -> dict[str, "BrainSource"]:
    from ..players.sources import unique_names
    from ..programs.any_brain import find_brain
    from ..tournament.entrants import as_trusted_as, side_by_side

    found = side_by_side([find_brain(new), find_brain(old)])
    brains = [as_trusted_as(trust, brain, "--trust") for brain in found]
    names = unique_names(brain.name for brain in brains)
    if brains[0].name == brains[1].name:
        names = [f"the new {names[0]}", f"the old {names[0]}"]
    return {name: brain.built(workspace) for name, brain in zip(names, brains, strict=True)}


def _play(comparison: "Comparison", pool: "Batch", most_games: int) -> bool:
    """Return False if it has ended early."""
    from ..pool.batch import BatchLostError
    from .progress import about, progress_bar

    try:
        with progress_bar("Playing") as show:
            for _ in comparison.run(pool, most_games):
                games = comparison.new.games
                likely_games = comparison.likely_games(most_games)
                likely = about((likely_games - games) * comparison.pace_s)
                if games == 2:
                    longest = about((most_games - games) * comparison.pace_s)
                    limit = "" if longest == likely else f" At the worst, it takes {longest}."
                    print(f"This is likely to take {likely}.{limit}", file=sys.stderr)
                score = f"Won {comparison.new.wins}, lost {comparison.old.wins}"
                show(f"{score}, {likely} left", games, likely_games)
    except KeyboardInterrupt:
        return False
    except BatchLostError as error:
        print(error, file=sys.stderr)
        return False
    return True


def _in_a_sentence(comparison: "Comparison") -> str:
    from ..ratings.sequential import CLEAR_SHARE

    new = comparison.new
    old = comparison.old
    if not new.games:
        return "No game was finished."
    record = (
        f"it won {new.wins}, drew {comparison.draws} and lost {old.wins}, which is "
        f"{comparison.points / new.games:.0%} of the points"
    )
    match comparison.verdict:
        case "better" | "worse" as verdict:
            return f"{new.name} is {verdict} than {old.name}: {record}."
        case "same":
            return (
                f"{new.name} is about as good as {old.name}: {record}. Any difference is "
                f"small, since neither would take {CLEAR_SHARE:.0%} in the long run."
            )
        case "undecided":
            return (
                f"{new.name} has not been told apart from {old.name} yet: {record}. "
                "It needs more --games."
            )


def _keep_losses(comparison: "Comparison", data: Path) -> list[dict[str, str | None]]:
    """For each of the worst, return the command that replays it and the file of what it printed."""
    from ..players.console import Console
    from ..server.config import load_config
    from ..storage.replay_folder import ReplayFolder
    from ..tournament.report.kept_losses import keep_losses
    from ..wording.commands import as_command

    replays = ReplayFolder(data / "replays", load_config(None).server.max_replay_bytes)
    try:
        losses = keep_losses(comparison, replays, data / "printed")
    except OSError as error:
        Console().show(f"Its losses were not recorded: {error}")
        return []
    described = []
    for loss in losses:
        options = ["--tick", str(loss.last_tick), "--follow", comparison.new.name]
        if data != DEFAULT_DATA:
            options += ["--data", str(data)]
        command = as_command(["snakehall", "replay", loss.replay_id, *options])
        described.append(
            {"replay": command, "printed": str(loss.printed) if loss.printed else None}
        )
    return described


def _print_json(comparison: "Comparison", more: Mapping[str, object]) -> None:
    import json

    result = {
        "verdict": comparison.verdict,
        "wins": comparison.new.wins,
        "draws": comparison.draws,
        "losses": comparison.old.wins,
    }
    print(json.dumps({**result, **more}))
