"""When work must be in. These times are by the calendar, so they hold through a restart."""

import math
from datetime import UTC, datetime

from msgspec import Struct

from ...mistakes import MistakeError
from ...wording.quoting import quote

_YEARS = range(2000, 3000)


class Deadlines(Struct):
    at: float = math.inf
    extensions: dict[str, float] = {}  # by member

    @property
    def last(self) -> float:
        return max([self.at, *self.extensions.values()])

    def of(self, member: str) -> float:
        """Return a member's own deadline. An extension never makes it earlier."""
        return max(self.at, self.extensions.get(member, self.at))


def read_time(text: str) -> float:
    """Read a time in ISO 8601, or raise MistakeError."""
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        moment = None
    if moment is None or moment.tzinfo is None or moment.year not in _YEARS:
        raise MistakeError(
            'A deadline\'s "at" is a date, a time and an offset, such as '
            f'"2027-03-01T17:00:00+01:00", or null for none. It cannot be {quote(text)}.'
        )
    return moment.timestamp()


def write_time(seconds: float) -> str | None:
    """Write a time in ISO 8601. One that never comes is None."""
    if seconds == math.inf:
        return None
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%dT%H:%M:%SZ}"
