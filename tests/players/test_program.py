"""A program as a player, apart from any command."""

import shlex
import sys
from contextlib import closing

from snakehall import Game
from snakehall.brains.game import unwrap
from snakehall.match.player import Moment
from snakehall.players.console import Console
from snakehall.programs.any_brain import find_brain
from snakehall.programs.player import Program

NEVER_MOVES = """
import sys
from websockets.sync.client import connect
with connect(sys.argv[1], proxy=None) as server:
    server.send('{"type": "join", "username": "ana"}')
    list(server)
"""


def test_a_program_is_not_blamed_when_its_author_quits_in_the_middle_of_a_move():
    game = Game.from_position({"ana": [(0, 1), (0, 2)]}, [(0, 0)])
    position, _ = unwrap(game)
    brain = find_brain("run:" + shlex.join([sys.executable, "-c", NEVER_MOVES]))
    with closing(Program(brain, position.rules, 60_000, Console())) as program:
        program.start()
        program.ask(Moment(game, "g", 0))
    assert program.answer() is None
    assert not program.conduct.faults
