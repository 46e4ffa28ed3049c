"""How much one client has sent in the present second."""

from ..rooms.notices import Refusal, refusal
from .limits import Limits

# Input is parsed this much at a time, so that a flood cannot hold up a tick.
SLICE_BYTES = 1024
# A client that goes this many times over the message rate is closed, not just ignored.
FLOOD_FACTOR = 10

_ADVICE = "Send one move per state."


class Meter:
    """A meter holds one client to the rate limit, a second at a time.

    It keeps two counts. Messages over the limit are ignored. Effort is all that costs the server
    time, which includes control frames, fragments and slices. Far too much of it is a flood.
    """

    __slots__ = ("_effort", "_limits", "_messages", "_second_began_at")

    def __init__(self, limits: Limits, now: float) -> None:
        self._limits = limits
        self._second_began_at = now
        self._messages = 0
        self._effort = 0

    @property
    def over_limit(self) -> bool:
        return self._messages > self._limits.max_messages_per_s

    def allow_one_more(self) -> None:
        """Let the client answer a question for free. At most one free answer can be saved up."""
        self._messages = max(self._messages - 1, -1)

    def count(self, now: float, *, message: bool) -> Refusal | None:
        """Count a message or some other effort. Return a refusal if that passes a limit."""
        if now - self._second_began_at >= 1:
            self._second_began_at = now
            self._messages = 0
            self._effort = 0
        if message:
            self._messages += 1
        self._effort += 1

        rate = self._limits.max_messages_per_s
        slices_in_largest_message = self._limits.max_message_bytes // SLICE_BYTES
        if self._effort > FLOOD_FACTOR * rate + slices_in_largest_message:
            hint = f"Over {FLOOD_FACTOR} times the limit of {rate} messages a second came."
            return refusal("flooding", f"{hint} {_ADVICE}")
        # Only the first message over the limit is answered.
        if message and self._messages == rate + 1:
            hint = (
                f"Over {rate} messages came in a second (max_messages_per_s), so some are ignored."
            )
            return refusal("too_fast", f"{hint} {_ADVICE}")
        return None
