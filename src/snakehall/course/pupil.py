"""One member, in one contest that this process runs."""

from typing import NamedTuple

from ..rooms.contest.room import ContestRoom
from ..rooms.roster import Person
from ..runtime.messages import Failure
from ..runtime.runner import Runner

NOT_STORED = Failure(503, "The server could not store that. Try again.")


class Pupil(NamedTuple):
    runner: Runner
    room: ContestRoom
    person: Person

    @property
    def is_still_here(self) -> bool:
        """She may have been freed, or her room reopened, while her brain was being tried."""
        return self.person.id in self.room.roster and self.runner.room is self.room
