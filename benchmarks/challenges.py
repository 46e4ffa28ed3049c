"""How surely each challenge tells its own solution from the one before."""

from collections.abc import Sequence

from snakehall.challenges.check import Check, Verdict
from snakehall.challenges.task import Task
from snakehall.challenges.trials import open_trial
from snakehall.course.challenges import challenges as path
from snakehall.editor.brain import EditorBrain
from snakehall.editor.files import starter

from .servers import Server

_SEEDS = range(100, 110)


def verdict_of(task: Task, code: str, seed: int) -> Verdict:
    """Check our own code in this process, which is quicker than the sandbox."""
    check = Check(task, [seed])
    brain = EditorBrain(on_thinking=lambda _: None)
    while check.verdict is None:
        assert brain.load(code, task.withheld), brain.problem
        trial = open_trial(task, check.seed, check.number, move_ms=50)
        while trial.outcome is None:
            trial.step(brain)
        check.note(trial.outcome)
    return check.verdict


async def challenges(peers: Sequence[Server]) -> None:
    """on how many of ten seeds each challenge passes its solution, and the one before"""
    before = starter()
    for each in path().values():
        passes = [
            sum(verdict_of(each.task, code, seed).passed for seed in _SEEDS)
            for code in (each.solution, before)
        ]
        print(f"{each.id}: {passes[0]}, and {passes[1]}", flush=True)
        before = each.solution
