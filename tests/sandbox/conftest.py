from dataclasses import dataclass

import pytest

from snakehall.cli.sandbox import prepare_sandbox
from snakehall.games.snake.rules import PRESETS
from snakehall.match.match import Match
from snakehall.players.sandbox.player import SandboxedBrain
from snakehall.programs.any_brain import find_brain
from tests.submissions import hand_in


@dataclass
class Trial:
    loaded: bool
    moves: list
    faults: str
    output: str
    slowest_ms: float


@pytest.fixture
def sandbox(tmp_path):
    """Hands in some files, and plays a few ticks with the brain at one path among them."""

    def play(files, path="ana", ticks=2, seed=1, move_ms=200):
        hand_in(tmp_path, {"ana/brain.py": files} if isinstance(files, str) else files)
        brain = find_brain(str(tmp_path / path)).untrusted()
        prepare_sandbox([brain])
        match = Match(PRESETS["battle"], ["you", "rival"], seed)
        moves = []
        with SandboxedBrain(brain, seed, move_ms) as player:
            loaded = player.start()
            for _ in range(ticks):
                moves.append(match.ask({"you": player}).get("you"))
        conduct = player.conduct
        return Trial(loaded, moves, "\n".join(conduct.faults), conduct.output, conduct.slowest_ms)

    return play
