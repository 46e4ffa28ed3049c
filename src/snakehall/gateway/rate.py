"""How much one client has sent in the present second."""

from ..rooms.notices import Refusal, refusal
from .limits import Limits

# Input is parsed this much at a time, so that a flood cannot hold up a tick.
SLICE_BYTES = 1024
# A client that goes this many times over the message rate is closed, not just ignored.
FLOOD_FACTOR = 10

_ADVICE = "Send one move per state."


class Meter:
    __slots__ = ("_began", "_effort", "_limits", "_messages")

    def __init__(self, limits: Limits, now: float) -> None:
        self._limits = limits
        self._began = now
        self._messages = 0
        self._effort = 0  # messages, control frames, fragments and slices

    @property
    def over_limit(self) -> bool:
        return self._messages > self._limits.max_messages_per_s

    def allow_one_more(self) -> None:
        self._messages = max(self._messages - 1, -1)

    def count(self, now: float, *, message: bool) -> Refusal | None:
        """Returns a refusal at the moment that a limit is passed."""
        if now - self._began >= 1:
            self._began, self._messages, self._effort = now, 0, 0
        self._messages += message
        self._effort += 1
        rate = self._limits.max_messages_per_s
        if self._effort > FLOOD_FACTOR * rate + self._limits.max_message_bytes // SLICE_BYTES:
            hint = f"Over {FLOOD_FACTOR} times the limit of {rate} messages a second came."
            return refusal("flooding", f"{hint} {_ADVICE}")
        if message and self._messages == rate + 1:
            hint = (
                f"Over {rate} messages came in a second (max_messages_per_s), so some are ignored."
            )
            return refusal("too_fast", f"{hint} {_ADVICE}")
        return None
