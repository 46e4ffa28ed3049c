"""The entries of a contest at one moment, and what its deadline allows."""

from dataclasses import dataclass

from ...mistakes import MistakeError
from ...wording.quoting import quote
from ..notices import RefusedError
from ..seats import Seats
from .deadlines import Deadlines, write_time
from .entry import Entry
from .final import Final
from .ladder import Ladder

NOT_ON_THE_LIST = (
    "Only those on its class list can enter this contest. Use the name and the secret that your "
    "teacher gave you."
)


@dataclass(frozen=True)
class Entries:
    """These are questions. None of them changes the contest."""

    seats: Seats
    ladder: Ladder
    final: Final | None
    deadlines: Deadlines
    is_hosting: bool
    today: float  # the time by the calendar

    def is_too_late(self, member: str) -> bool:
        return self.today > self.deadlines.of(member)

    def of(self, member: str) -> Entry | None:
        """Return a member's entry, unless she has withdrawn it."""
        return self.ladder.entry_of(member) if self.ladder.has_entry(member) else None

    def sizes_besides(self, member: str) -> list[int]:
        """Return the size of everyone else's entry."""
        others = (career for each, career in self.ladder.careers.items() if each != member)
        return [career.entry.size for career in others if career.entry and career.has_entry]

    def hosted(self) -> list[str]:
        """Return the members for whom the server plays."""
        if not self.is_hosting:
            return []
        members = [member for member, career in self.ladder.careers.items() if career.has_entry]
        if not self.seats.removed:
            return members
        name_of = self.seats.roster.name_of
        return [member for member in members if not self.seats.is_removed(name_of(member))]

    def playable(self) -> list[str]:
        """Return those of the `hosted` who do not sit out."""
        return [each for each in self.hosted() if not self.ladder.careers[each].has_broken_entry]

    def check_may_change(self, member: str) -> None:
        """Raise MistakeError unless a member may enter a brain or withdraw one."""
        if self.is_too_late(member):
            raise MistakeError(
                f"The deadline has passed: it was {write_time(self.deadlines.of(member))}. "
                "Nothing can be entered or withdrawn now. Your teacher can give you more time."
            )
        self.check_is_out_of_the_final(member)

    def check_is_out_of_the_final(self, member: str) -> None:
        if self.final and self.final.is_still_in(member) and self.ladder.has_entry(member):
            raise MistakeError("Your entry is in the final. It cannot change until it is out.")

    def check_takes_program(self, member: str) -> None:
        """Raise RefusedError if a name has an entry, since nothing else may earn its rating.

        A server that plays no entries lets a program take its place, until the deadline.
        """
        if self.seats.roster.is_off_the_list(member):
            raise RefusedError("at_capacity", NOT_ON_THE_LIST)
        if not self.ladder.has_entry(member):
            return
        name = quote(self.seats.roster.name_of(member))
        if self.is_too_late(member):
            raise RefusedError(
                "has_entry",
                f"{name} has an entry, and the deadline has passed. No program can take its place.",
            )
        if self.is_hosting:
            raise RefusedError(
                "has_entry",
                f"{name} has an entry, which the server plays. To play with a program instead, "
                'press Withdraw on the page /code, or run "snakehall withdraw" with this name.',
            )
