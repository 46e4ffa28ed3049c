from typing import Annotated

from typer import Argument, Option

from .options import DEFAULT_DATA, DataOption


def tournament(
    brains: Annotated[list[str], Argument(metavar="BRAIN...", help="Python files, or house bots.")],
    games: Annotated[int, Option(min=1, max=100_000)] = 30,
    seed: Annotated[int | None, Option(help="Repeats a tournament. Default: a new one.")] = None,
    rules: Annotated[str, Option(help="A snake preset, or a room of config.toml.")] = "arena",
    ticks: Annotated[int, Option(min=1, max=100_000, help="The longest a game lasts.")] = 1000,
    move_ms: Annotated[int, Option(min=1, max=60_000, help="A brain's time for one move.")] = 200,
    data: DataOption = DEFAULT_DATA,
    json: Annotated[bool, Option("--json", help="Print the standings as JSON.")] = False,
) -> None:
    """Rank brains over many games. It runs their code as you: it is no sandbox."""
    import secrets
    import zlib
    from itertools import pairwise

    import msgspec
    from rich.console import Console
    from rich.progress import track
    from rich.table import Table
    from rich.text import Text

    from ..bots.tournament import Tournament, name_brains, standings
    from ..mistakes import MistakeError
    from ..quoting import printable, quote
    from ..rooms.reading import PRESETS, default_room
    from ..server.config import load_config
    from ..storage.replay_folder import ReplayFolder
    from ..suggestions import suggest

    config = load_config(None)
    known = {name: default_room(name) for name in PRESETS} | config.rooms
    rooms = {name: room for name, room in known.items() if room.game == "snake"}
    if rules not in rooms:
        raise MistakeError(f"There are no snake rules {quote(rules)}. {suggest(rules, rooms)}")
    if len(brains) < 2:
        raise MistakeError("A tournament needs two brains or more, such as: mine.py greedy")
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    id = f"tournament-{zlib.crc32(ascii((brains, seed, rules, ticks)).encode()):08x}"
    room = msgspec.structs.replace(rooms[rules], bots=())
    playing = Tournament(id, name_brains(brains), room, seed, ticks, move_ms).play_all(games)

    errors, played = Console(stderr=True), []
    folder = ReplayFolder(data / "replays", config.server.max_replay_bytes)
    for game in track(playing, "Playing", games, console=errors, transient=True):
        try:
            folder.put(game.id, game.replay)
        except OSError as error:
            errors.print(Text(f"{game.id} was not recorded: {error}"))
        game.replay = b""
        played.append(game)

    entries = standings(played)
    if json:
        summary = {"seed": seed, "rules": rules, "games": games, "standings": entries}
        return print(msgspec.json.encode({**summary, "replays": [g.id for g in played]}).decode())
    table = Table("#", "brain", "wins", "rating", "crowns", "food", "games with faults")
    for place, e in enumerate(entries, 1):
        rating = f"{e.rating:.1f} ± {e.uncertainty:.1f}"
        cells = place, e.name, e.wins, rating, e.crowns, e.food, e.faults
        table.add_row(*(Text(str(cell)) for cell in cells))
    Console().print(table)
    if any(a.rating - a.uncertainty < b.rating + b.uncertainty for a, b in pairwise(entries)):
        print("Where ratings overlap, the order may be luck: play more --games.")
    print(f"--rules {rules} --games {games} --seed {seed}. Replays: {folder.path(id + '-N')}")
    for entry in entries:
        if entry.first_fault:
            errors.print(
                Text(f"{entry.name}: " + "\n".join(map(printable, entry.first_fault.splitlines())))
            )
    return None
