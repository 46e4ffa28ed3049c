"""A Python brain that is held to the limits of a tournament, in the sandbox or outside it."""

from ..brains.directions import Direction
from ..match.player import Moment, Player
from .limits import LOAD_S, MOST_LATE_MOVES, TOO_BIG, OutError, TooSlowError
from .replies import Fault, Reply


class LimitedBrain(Player):
    """A late move is dropped. Past any other limit, the brain is out: it is not asked again.

    A subclass runs the brain, and measures each call in its own way.
    """

    load_s: float = LOAD_S
    too_big = TOO_BIG
    stuck_moves = 5  # one call that takes this many moves' time is taken to be endless

    def __init__(self, move_ms: int) -> None:
        super().__init__()
        self._move_ms = move_ms
        self._too_slow = f"a move took over {move_ms} ms"
        self._call_ms = 0.0  # the time of the latest call
        self._is_out = False
        self._late_moves = 0

    def start(self) -> bool:
        reply = self._hear(self.load_s * 1000, f"it took over {self.load_s} s to load")
        self._is_out = reply is None or reply.fault is not None
        return not self._is_out

    def ask(self, moment: Moment) -> None:
        if not self._is_out:
            self._send(moment)

    def answer(self) -> Direction | None:
        if self._is_out:
            return None
        reply = self._hear(self.stuck_moves * self._move_ms, self._too_slow)
        self.conduct.note_time(self._call_ms)
        if self._call_ms > self._move_ms:
            self.conduct.was_late = True
        if reply is None:
            return None
        if self._call_ms <= self._move_ms:
            if reply.fault is None:
                self.conduct.note_answer(reply.move)
            return reply.move
        self._fault(self._too_slow)
        self._late_moves += 1
        if self._late_moves >= MOST_LATE_MOVES:
            self._is_out = True
        return None

    def _send(self, moment: Moment) -> None:
        """Give the brain a position."""
        raise NotImplementedError

    def _await_reply(self, most_ms: float) -> Reply:
        """Wait for the brain to load or to move, and set `_call_ms`. Raise OutError."""
        raise NotImplementedError

    def _stop(self) -> Reply | None:
        """End a call that has given no reply. If possible, say where it was and what it printed."""
        raise NotImplementedError

    def _describe(self, fault: Fault) -> str:
        return fault.text

    def _hear(self, most_ms: float, too_slow: str) -> Reply | None:
        """Return None if the brain has broken a limit."""
        try:
            reply = self._await_reply(most_ms)
        except OutError as error:
            self._put_out(too_slow if isinstance(error, TooSlowError) else str(error))
            if last_words := self._stop():
                self._note(last_words)
            return None
        self._note(reply)
        if reply.fault and reply.fault.kind == "memory":
            self._put_out(self.too_big)
        elif self._call_ms > most_ms:
            self._put_out(too_slow)
        return None if self._is_out else reply

    def _note(self, reply: Reply) -> None:
        if reply.output:
            self.conduct.note_output(reply.output)
        if reply.fault:
            self._fault(self._describe(reply.fault))

    def _put_out(self, reason: str) -> None:
        self._fault(reason)
        self._is_out = True
