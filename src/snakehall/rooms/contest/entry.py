"""An entry is a copy of a Python brain that a member has handed in. Its code never changes."""

from msgspec import Struct

from .game_result import Report


class Entry(Struct, omit_defaults=True):
    """This is what the room knows of one. The code is in a document, which only workers read."""

    document: str
    size: int  # in bytes
    entered_at: float  # by the calendar
    is_withdrawn: bool = False
    is_slow: bool = False  # one of its first games was too long to go before everyone else's
    failures: int = 0  # how many of its latest games it has hung or failed in
    cpu_s: float = 0
    turns: int = 0
    # These are the latest that there were. Only its owner and the host may see them.
    error: str = ""
    output: str = ""

    @property
    def move_s(self) -> float:
        """The CPU time that one of its moves takes, on average."""
        return self.cpu_s / max(self.turns, 1)

    def afresh(self) -> "Entry":
        """Return it as it was before its first game."""
        return Entry(self.document, self.size, self.entered_at, self.is_withdrawn)

    def note(self, report: Report) -> None:
        self.cpu_s += report.cpu_s
        self.turns += report.turns
        self.failures = 0 if report.is_sound else self.failures + 1
        self.error = report.error or self.error
        self.output = report.output or self.output
