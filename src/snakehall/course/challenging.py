"""Judging a pupil's brain against a challenge, in the sandbox. This is the verdict that is kept."""

import secrets
import time
from functools import partial
from typing import NamedTuple

from ..challenges.check import Check
from ..challenges.task import PAGES_SEED, Task
from ..challenges.trials import Outcome, luck_in, open_trial
from ..clock import Clock
from ..players.limits import GaveUpError
from ..players.python_brain import HOME, USUAL_MAIN, PythonBrain, pack_files
from ..runtime.errands import Pool
from ..runtime.messages import Reply, Seen, TryChallenge
from .challenges import challenges
from .progress import Pass, ProgressBook
from .pupil import NOT_STORED, Pupil
from .tries import Tries
from .trying_out import line_of

_MOST_A_MINUTE = 30  # for each member
_UNCHECKED = "This server runs nobody's code, so a challenge must be passed in the page."


class Played(NamedTuple):
    outcome: Outcome
    error: str
    output: str


class Challenging:
    def __init__(self, progress: ProgressBook, pool: Pool, clock: Clock) -> None:
        self._progress = progress
        self._pool = pool
        self._tries = Tries(pool, clock, _MOST_A_MINUTE)

    async def judge(self, pupil: Pupil, request: TryChallenge) -> Reply:
        if refusal := self._tries.refusal(pupil.person.id, request.address):
            return refusal
        is_checked = self._pool.hosting != "off"
        with self._tries.begin(pupil.person.id, request.address):
            if is_checked:
                verdict = await self._play(pupil, request)
            else:
                passed = request.has_passed_in_the_page
                verdict = {"passed": passed, "why": "" if passed else _UNCHECKED, "error": ""}
        if not pupil.is_still_here:
            return NOT_STORED

        where = request.room, pupil.person.locker
        if verdict["passed"]:
            new = Pass(request.asked_at, is_checked)
            await self._progress.note_pass(*where, request.challenge, new, request.code)
        else:
            await self._progress.note_trouble(*where, str(verdict["error"]), request.challenge)
        return Seen({"name": pupil.person.name, **verdict, "checked": is_checked})

    async def _play(self, pupil: Pupil, request: TryChallenge) -> dict[str, object]:
        await self._pool.prepare()
        task = challenges()[request.challenge].task
        # It is new each time, so a trial that she has been shown is of no use to learn by heart.
        check = Check(task, [PAGES_SEED, secrets.randbits(48)])
        work = partial(play_trial, task, request.code, pupil.room.rules.think_ms)
        while check.verdict is None:
            trial = partial(work, check.seed, check.number)
            played = await self._tries.run(pupil, trial, is_long=bool(task.against))
            check.note(played.outcome)
        error = played.error if played.outcome.is_a_fault else ""
        details = {"error": error, "line": line_of(error), "output": played.output}
        return check.verdict._asdict() | details


def play_trial(
    task: Task, code: str, think_ms: int, seed: int, number: int, is_hurried: bool
) -> tuple[Played | None, float]:
    """Return how one trial went, unless it was given up, and the CPU time that it took."""
    from ..players.sandbox.entry_player import EntryPlayer  # only a worker needs Wasmtime

    began = time.process_time()
    brain = PythonBrain.unpack(pack_files({HOME + USUAL_MAIN: code.encode()}))
    trial = open_trial(task, seed, number, think_ms)
    with EntryPlayer(brain, luck_in(seed, number), think_ms, 1, is_hurried) as player:
        player.withheld = task.withheld
        try:
            if not player.start():
                trial.give_up()
        except GaveUpError:
            return None, time.process_time() - began
        while trial.outcome is None:
            trial.step(player)
    played = Played(trial.outcome, "\n".join(player.conduct.faults), player.conduct.output)
    return played, time.process_time() - began
