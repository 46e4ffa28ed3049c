import argparse

from snakehall import open_files
from snakehall.clock import run

from .assignments import assignments
from .brains import entrants, expert, fuel, look_ahead, master, play, searching, tournament
from .broadcast import broadcast, clients
from .capacity import capacity, crowded
from .challenges import challenges
from .contest import contest, contest_soak
from .engine import engine, joins, picture, start
from .hosted import hosted
from .ladder import house, ladder, ratings
from .marking import marking, pupils
from .matches import matches
from .saving import saving
from .scaling import modes, traffic
from .servers import peer
from .soak import soak

_USUAL = (
    broadcast,
    clients,
    capacity,
    crowded,
    engine,
    joins,
    picture,
    matches,
    start,
    modes,
    traffic,
    look_ahead,
    play,
    expert,
    master,
    tournament,
    fuel,
    searching,
    entrants,
    marking,
    pupils,
    contest,
    ladder,
    ratings,
    house,
    hosted,
    challenges,
    assignments,
    saving,
)
BENCHMARKS = {benchmark.__name__: benchmark for benchmark in (*_USUAL, soak, contest_soak)}

parser = argparse.ArgumentParser(prog="python -m benchmarks")
parser.add_argument(
    "names", nargs="*", help=f"any of {', '.join(BENCHMARKS)}; by default all but the soaks"
)
parser.add_argument(
    "--peer",
    type=peer,
    action="append",
    default=[],
    metavar="PORT:PID",
    help="another server on loopback, for broadcast (oxidar), matches (tictactoe) or master",
)
arguments = parser.parse_args()
if unknown := set(arguments.names) - set(BENCHMARKS):
    parser.error(f"no such benchmark: {', '.join(unknown)}")

if open_files.raise_limit(13_000) < 13_000:
    parser.error("the open-file limit is too low: raise it with ulimit -n")
for name in arguments.names or [benchmark.__name__ for benchmark in _USUAL]:
    print(f"\n{name}: {BENCHMARKS[name].__doc__}", flush=True)
    run(BENCHMARKS[name](arguments.peer))
