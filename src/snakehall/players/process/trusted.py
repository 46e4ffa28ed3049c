"""A brain that runs outside the sandbox, with `--trust`. It is charged for its process's CPU time.

While we wait for it, we look at its process at regular times. Each look that finds it asleep counts
as one interval of sleep. The looks keep to the clock, and not to the moves, so sleeps that are much
shorter than the interval add up too. A suspended machine takes no looks, and so costs it nothing.
"""

import os
import signal
import sys
import time
from contextlib import suppress

from ...match.player import Moment
from ..limited import LimitedBrain
from ..limits import MEMORY_BYTES, MOST_IDLE_S, TOO_BIG, TOO_IDLE, OutError, TooSlowError
from ..replies import Reply, decode_reply
from ..runner import Setup
from .launcher import launcher
from .system import Gauge, kill

_LOOK_S = 0.05
_ASLEEP_BELOW_CPU_S = _LOOK_S / 10  # between two looks, where the system cannot say if it sleeps
_CALLS_BETWEEN_WEIGHINGS = 100
_CPU_GRAIN_MS = 20  # Windows counts CPU time in steps of about this
_MOMENT_S = 0.001
_LAST_WORDS_S = 0.25


class TrustedBrain(LimitedBrain):
    def __init__(self, brain: Setup, seed: int, move_ms: int) -> None:
        """Its process starts at once, so that several brains load side by side."""
        super().__init__(move_ms)
        self._brain = brain
        self._process = launcher().start(brain, seed)
        self._gauge = Gauge(self._process.pid)
        self._calls = 0
        self._idle_s = 0.0
        self._cpu_at_reply_s = 0.0
        self._cpu_at_look_s = 0.0

    def start(self) -> bool:
        has_loaded = super().start()
        if has_loaded:
            launcher().note_loaded(self._brain)
        return has_loaded

    def close(self) -> None:
        launcher().end_all()

    def _send(self, moment: Moment) -> None:
        try:
            self._process.ask(moment)
        except OSError:
            kill([self._process.pid])  # the wait for its reply then finds it dead

    def _await_reply(self, most_ms: float) -> Reply:
        try:
            reply = decode_reply(self._await_message(most_ms))
            self._cpu_at_reply_s = self._measure_call()
            self._calls += 1
            if self._calls % _CALLS_BETWEEN_WEIGHINGS == 0:
                self._weigh()
        except (EOFError, OSError):
            raise OutError("its process died") from None
        except ValueError:
            raise OutError("it wrote to the socket that its moves are sent on") from None
        return reply

    def _await_message(self, most_ms: float) -> bytes:
        while True:
            until_look_s = _LOOK_S - time.monotonic() % _LOOK_S
            message = self._process.receive(max(until_look_s, _MOMENT_S))
            if message is not None:
                return message
            cpu_s = self._measure_call()
            if self._seems_asleep(cpu_s):
                # It may be asleep only because it has just answered.
                message = self._process.receive(_MOMENT_S)
                if message is not None:
                    return message
                self._idle_s += _LOOK_S
            self._weigh()
            if self._call_ms > most_ms + _CPU_GRAIN_MS:
                raise TooSlowError
            if self._idle_s > MOST_IDLE_S:
                raise OutError(TOO_IDLE)

    def _measure_call(self) -> float:
        """Set the time of the present call, and return the process's CPU time in all."""
        cpu_s = self._gauge.cpu_s()
        self._call_ms = (cpu_s - self._cpu_at_reply_s) * 1000
        return cpu_s

    def _seems_asleep(self, cpu_s: float) -> bool:
        used_s = cpu_s - self._cpu_at_look_s
        self._cpu_at_look_s = cpu_s
        wants_to_run = self._gauge.wants_to_run()
        if wants_to_run is None:
            return used_s < _ASLEEP_BELOW_CPU_S
        return not wants_to_run

    def _weigh(self) -> None:
        if self._gauge.memory_bytes() > MEMORY_BYTES:
            raise OutError(TOO_BIG)

    def _stop(self) -> Reply | None:
        try:
            return self._interrupt()
        finally:
            kill([self._process.pid])

    def _interrupt(self) -> Reply | None:
        """Raise an error inside the brain, which then replies with a traceback."""
        if sys.platform != "win32":
            with suppress(EOFError, OSError, ValueError):
                os.kill(self._process.pid, signal.SIGUSR1)
                if message := self._process.receive(_LAST_WORDS_S):
                    return decode_reply(message)
        return None
