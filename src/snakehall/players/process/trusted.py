"""A brain in a tournament, in a process of its own. It is charged for that process's CPU time."""

import os
import signal
import sys
from contextlib import suppress

from ...brains.directions import Direction
from ...match.player import Moment, Player
from ..limits import LOAD_S, MEMORY_BYTES, MOST_IDLE_S, MOST_LATE_MOVES, STUCK_MOVES, TOO_BIG
from ..replies import Reply, decode_reply
from .launcher import Launcher
from .system import Gauge, kill

POLL_S = 0.05
_CALLS_BETWEEN_WEIGHINGS = 100
_CPU_GRAIN_S = 0.02  # Windows counts CPU time in steps of about this
_LAST_WORDS_S = 0.25


class _OutError(Exception):
    """The brain is not asked again in this match. The text says why."""


class TrustedBrain(Player):
    def __init__(self, launcher: Launcher, path: str, seed: int, move_ms: int) -> None:
        """Its process starts at once, so that several brains load side by side."""
        super().__init__()
        self._launcher = launcher
        self._path = path
        self._process = launcher.start(path, seed)
        self._gauge = Gauge(self._process.pid)
        self._move_ms = move_ms
        self._too_slow = f"a move took over {move_ms} ms"
        self._is_out = False
        self._calls = 0
        self._late_moves = 0
        self._idle_s = 0.0
        self._cpu_s = 0.0  # in all, at its last reply
        self._call_ms = 0.0  # of CPU, in the latest call

    def start(self) -> bool:
        reply = self._await_reply(LOAD_S, f"it took over {LOAD_S} s of CPU time to load")
        self._is_out = reply is None or reply.fault is not None
        if not self._is_out:
            self._launcher.note_loaded(self._path)
        return not self._is_out

    def ask(self, moment: Moment) -> None:
        if self._is_out:
            return
        try:
            self._process.ask(moment.game)
        except OSError:
            kill([self._process.pid])  # `answer` then finds it dead

    def answer(self) -> Direction | None:
        if self._is_out:
            return None
        reply = self._await_reply(STUCK_MOVES * self._move_ms / 1000, self._too_slow)
        self.conduct.note_time(self._call_ms)
        if reply is None:
            return None
        if self._call_ms <= self._move_ms:
            return reply.move
        self._fault(self._too_slow)
        self._late_moves += 1
        if self._late_moves >= MOST_LATE_MOVES:
            self._is_out = True
        return None

    def close(self) -> None:
        self._launcher.end_all()

    def _await_reply(self, most_cpu_s: float, too_slow: str) -> Reply | None:
        """Return None if the brain has broken a limit, which puts it out."""
        try:
            reply = self._poll(most_cpu_s, too_slow)
            self._note(reply)
            self._check(reply, most_cpu_s, too_slow)
            return reply
        except _OutError as error:
            self._fault(str(error))
            self._ask_where_it_is()
        except (EOFError, OSError):
            self._fault("its process died")
        except ValueError:
            self._fault("it wrote to the socket that its moves are sent on")
        self._is_out = True
        kill([self._process.pid])
        return None

    def _poll(self, most_cpu_s: float, too_slow: str) -> Reply:
        earlier_cpu_s = self._cpu_s
        while True:
            message = self._process.receive(POLL_S)
            cpu_s = self._gauge.cpu_s()
            self._call_ms = (cpu_s - self._cpu_s) * 1000
            if message is not None:
                self._cpu_s = cpu_s
                return decode_reply(message)
            self._weigh()
            if cpu_s - self._cpu_s > most_cpu_s + _CPU_GRAIN_S:
                raise _OutError(too_slow)
            # Polls are counted, not the clock, which runs on while the machine is suspended.
            if cpu_s <= earlier_cpu_s and not self._gauge.wants_to_run():
                self._idle_s += POLL_S
            if self._idle_s > MOST_IDLE_S:
                raise _OutError(f"it slept or waited for over {MOST_IDLE_S} s in one game")
            earlier_cpu_s = cpu_s

    def _note(self, reply: Reply) -> None:
        if reply.output:
            self.conduct.note_output(reply.output)
        if reply.fault:
            self._fault(reply.fault.text)

    def _check(self, reply: Reply, most_cpu_s: float, too_slow: str) -> None:
        if reply.fault and reply.fault.kind == "memory":
            raise _OutError(TOO_BIG)
        if self._call_ms > most_cpu_s * 1000:
            raise _OutError(too_slow)
        self._calls += 1
        if self._calls % _CALLS_BETWEEN_WEIGHINGS == 0:
            self._weigh()

    def _weigh(self) -> None:
        if self._gauge.memory_bytes() > MEMORY_BYTES:
            raise _OutError(TOO_BIG)

    def _ask_where_it_is(self) -> None:
        """Interrupt any call under way, so that its author gets a traceback and its output."""
        if sys.platform == "win32":
            return
        with suppress(EOFError, OSError, ValueError):
            os.kill(self._process.pid, signal.SIGUSR1)
            if message := self._process.receive(_LAST_WORDS_S):
                self._note(decode_reply(message))
