"""A brain file in a tournament: it is charged for its own CPU time, and spoils nothing."""

import os
import signal
import sys
from contextlib import suppress

from ...brains.directions import DIRECTIONS, Direction
from ...match.player import Moment, Player
from .channel import MEMORY_BYTES, Reply
from .launcher import POLL_S, Launcher
from .system import Usage, kill, usage_of

LOAD_CPU_S = 5
MAX_LATE_MOVES = 5
STUCK_MOVES = 5  # one call that takes this many moves' time is taken to be endless
MAX_IDLE_S = 5  # in a game, asleep or waiting for something
_MOVES_BETWEEN_WEIGHINGS = 100
_CPU_GRAIN_S = 0.02
_LAST_WORDS_S = 0.25
_TOO_BIG = f"it wanted over {MEMORY_BYTES >> 20} MB of memory"


class _OutError(Exception):
    """It is not asked again in this game."""


class TrustedBrain(Player):
    def __init__(self, launcher: Launcher, path: str, seed: int, move_ms: int) -> None:
        super().__init__()
        self._launcher, self._move_ms = launcher, move_ms
        self._process = launcher.start(path, seed)
        self._late = f"a move took over {move_ms} ms"
        self._out = self._unanswered = False
        self._moves = self._late_moves = 0
        self._cpu_s = self._idle_s = 0.0

    def close(self) -> None:
        self._launcher.end_all()

    def start(self) -> bool:
        reply = self._await_reply(LOAD_CPU_S, f"it took over {LOAD_CPU_S} s of CPU time to load")
        self._out = reply is None or reply.problem is not None
        return not self._out

    def ask(self, moment: Moment) -> None:
        if not self._out:
            try:
                self._process.ask(moment.game)
            except OSError:
                kill([self._process.pid])  # `answer` then finds it dead

    def answer(self) -> Direction | None:
        late = self._late
        if self._out or not (reply := self._await_reply(STUCK_MOVES * self._move_ms / 1000, late)):
            return None
        self.conduct.slowest_ms = max(self.conduct.slowest_ms, reply.cpu_s * 1000)
        if reply.cpu_s * 1000 <= self._move_ms:
            return None if reply.heading is None else DIRECTIONS[reply.heading]
        self._fault(late)
        self._late_moves += 1
        self._out |= self._late_moves >= MAX_LATE_MOVES
        return None

    def _await_reply(self, most_cpu_s: float, too_slow: str) -> Reply | None:
        try:
            reply = self._poll(most_cpu_s, too_slow)
            self._note(reply)
            if reply.problem and reply.problem.endswith("MemoryError"):
                raise _OutError(_TOO_BIG)
            if reply.cpu_s > most_cpu_s:
                raise _OutError(too_slow)
            self._moves += 1
            if self._moves % _MOVES_BETWEEN_WEIGHINGS == 0:
                self._weigh()
            return reply
        except (_OutError, EOFError, OSError, ValueError) as error:
            self._fault(str(error) if isinstance(error, _OutError) else "its process died")
            self._out = True
            self._ask_where_it_is()
            kill([self._process.pid])
            return None

    def _poll(self, most_cpu_s: float, too_slow: str) -> Reply:
        before = self._cpu_s
        while True:
            if message := self._process.channel.receive():
                return Reply._make(message[1:])
            self._unanswered = True
            cpu_s, _, held_up = self._weigh()
            if cpu_s - self._cpu_s > most_cpu_s + _CPU_GRAIN_S:
                if self._moves:
                    self.conduct.slowest_ms = max(self.conduct.slowest_ms, most_cpu_s * 1000)
                raise _OutError(too_slow)
            # Polls are counted, not the clock, which runs on while the machine is suspended.
            self._idle_s += POLL_S * (cpu_s <= before and not held_up)
            if self._idle_s > MAX_IDLE_S:
                raise _OutError(f"it slept or waited for over {MAX_IDLE_S} s in one game")
            before = cpu_s

    def _note(self, reply: Reply) -> None:
        self._cpu_s, self._unanswered = reply.total_cpu_s, False
        if reply.output:
            self.conduct.note_output(reply.output)
        if reply.problem:
            self._fault(reply.problem)

    def _ask_where_it_is(self) -> None:
        """Its author then gets a traceback, and what it had printed."""
        if self._unanswered and sys.platform != "win32":
            with suppress(EOFError, OSError, ValueError):
                os.kill(self._process.pid, signal.SIGUSR1)
                self._process.channel.wait_at_most(_LAST_WORDS_S)
                if message := self._process.channel.receive():
                    self._note(Reply._make(message[1:]))

    def _weigh(self) -> Usage:
        if (usage := usage_of(self._process.pid)).memory_bytes > MEMORY_BYTES:
            raise _OutError(_TOO_BIG)
        return usage
