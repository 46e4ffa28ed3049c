"""What one pupil has handed in, once her brain has been found."""

from dataclasses import dataclass, replace
from functools import cached_property

from ...mistakes import MistakeError
from ...players.sources import BrainSource
from ...programs.sources import ProgramSource
from ...wording.quoting import quote
from ...wording.suggestions import suggest


@dataclass(frozen=True, eq=False)
class Submission:
    """Two pupils are never equal, however alike their names and their work."""

    name: str
    work: BrainSource | None  # as it was found, if anything was
    file: str = ""  # the brain's, as the download names it
    problem: str = ""
    advice: str = ""  # what the teacher can do about the problem; a pupil is not shown it
    id: str = ""  # the course site's
    feedback_path: str = ""  # where the course site wants its feedback, if there is a site
    own_name: str = ""  # of the brain's file, as she had it
    is_trusted: bool = False

    @cached_property
    def brain(self) -> BrainSource | None:
        """What is played, if anything can be."""
        return self.work if self.is_trusted or self.work is None else self.work.untrusted()

    @cached_property
    def digest(self) -> str:
        """This is the same for identical work, whoever has handed it in."""
        return self.brain.anonymous().digest if self.brain else ""

    @property
    def is_program(self) -> bool:
        return isinstance(self.work, ProgramSource)

    @property
    def note_to_teacher(self) -> str:
        return f"{self.problem} {self.advice}".strip()

    def trusted(self) -> "Submission":
        """Return the same submission, to be run outside the sandbox."""
        if self.is_program:  # that it needs trust was its only problem
            return replace(self, is_trusted=True, problem="", advice="")
        return replace(self, is_trusted=True)


def find_pupil(typed: str, submissions: list[Submission]) -> Submission:
    """Find one pupil by their name or their id. Capitals count only between namesakes."""
    found = [each for each in submissions if typed in (each.name, each.id)] or [
        each
        for each in submissions
        if typed.casefold() in (each.name.casefold(), each.id.casefold())
    ]
    if not found:
        names = [each.name for each in submissions]
        raise MistakeError(f"There is no pupil {quote(typed)}. {suggest(typed, names)}")
    if len(found) > 1:
        raise MistakeError(f"{len(found)} pupils are called {quote(typed)}. Give the id of one.")
    return found[0]
