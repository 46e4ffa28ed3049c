"""A class's marks from one run to the next. A finished mark is never lost.

Under the report's own test, only new or changed work is played, and whoever is not in the download
keeps her mark. Under another test, the marks are gathered aside, and take the old ones' place only
when all are there.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence

from msgspec.structs import replace

from ...mistakes import MistakeError
from ...players.sources import BrainSource
from ...wording.quoting import printable
from ...wording.suggestions import first_few
from ..exam import Exam, Test
from ..mark import Mark
from ..submissions.submission import Submission
from .ledger import Entry, Ledger
from .of_pupil import Row, as_row, write_page

_NOT_MARKED = "It is not marked yet. If the command has stopped, run it again."
_NEWER_WORK = "Its newer work is not marked yet. If the command has stopped, run it again."
_MOST_NAMED = 5


class MarkBook:
    def __init__(self, ledger: Ledger, exam: Exam, submissions: Sequence[Submission]) -> None:
        """Raise MistakeError, and change nothing, if this marking would lose or mix up marks."""
        self._ledger = ledger
        self._exam = exam
        self._test = exam.test
        shown = ledger.entries(ledger.shown_test)
        has_marks = any(entry.has_mark for entry in shown)
        self._before = _match(submissions, shown)
        self.replaces_a_test = has_marks and not _is_same(ledger.shown_test, self._test)
        self._goes_on = has_marks and not self.replaces_a_test
        if has_marks:
            _check_is_same_class(submissions, shown, self._before)
        if self.replaces_a_test:
            _check_nobody_is_missing(shown, self._before)

        self._entries: dict[Submission, Entry] = {}
        self.waiting: dict[str, list[Submission]] = defaultdict(list)  # by their brain's digest
        with ledger.changing():
            if self._goes_on:
                for entry in shown:
                    ledger.put(self._test, entry)  # an earlier release's test has now got details
            else:
                ledger.forget_pupils(self._test)
            if not self.replaces_a_test:
                ledger.show(self._test)
            for submission in submissions:
                self._enrol(submission)
            self._show_if_whole()

    def brains_to_play(self) -> dict[str, BrainSource]:
        """Return each brain by its digest. Identical work is there once."""
        return {digest: first.brain for digest, (first, *_) in self.waiting.items() if first.brain}

    def names_left(self) -> list[str]:
        return [each.name for alike in self.waiting.values() for each in alike]

    def add(self, digest: str, mark: Mark) -> None:
        with self._ledger.changing():
            alike = self.waiting.pop(digest)
            if _is_for_good(alike[0], mark):
                self._ledger.put_mark(self._test, digest, mark)
            for submission in alike:
                self._enter(submission, mark)
            self._show_if_whole()

    def note_copies(self, similar_to: Mapping[Submission, str]) -> None:
        with self._ledger.changing():
            for submission, entry in self._entries.items():
                entry.similar_to = similar_to.get(submission, "")
                self._ledger.put(self._test, entry)

    def changed_marks(self) -> list[tuple[str, object, object]]:
        """Return the name, the old mark and the new, of each whose newer work has another mark."""
        changes = []
        for submission, before in self._before.items():
            mark = self._entries[submission].row["mark"]
            if before.has_mark and not self.replaces_a_test and before.row["mark"] != mark:
                changes.append((submission.name, before.row["mark"], mark))
        return changes

    def _enrol(self, submission: Submission) -> None:
        before = self._before.get(submission) if self._goes_on else None
        if before and before.work == _fingerprint(submission):
            entry = replace(before, note="")
        elif before and before.has_mark:
            entry = replace(before, note=_NEWER_WORK)
        else:
            row = as_row(submission, Mark(), self._exam)
            entry = Entry(row, _NOT_MARKED, number=before.number if before else None)
        if earlier := self._before.get(submission):
            mark_before = earlier.row["mark"]
            entry.earlier_mark = (
                mark_before if isinstance(mark_before, float) else earlier.earlier_mark
            )
        self._entries[submission] = entry
        self._ledger.put(self._test, entry)
        if not entry.note:
            return
        if submission.brain is None:
            self._enter(submission, Mark())
        elif mark := self._ledger.mark_of(self._test, submission.digest):
            self._enter(submission, mark)
        else:
            self.waiting[submission.digest].append(submission)

    def _enter(self, submission: Submission, mark: Mark) -> None:
        entry = self._entries[submission]
        row = as_row(submission, mark, self._exam)
        if entry.has_mark and not mark.points:
            entry.note = (
                f"This mark is for earlier work, since the newest has none: {row['problem']}"
            )
            self._ledger.put(self._test, entry)
            return
        entry.note = ""
        if entry.earlier_mark is not None and not mark.points:
            entry.note = f"Under an earlier test its mark was {entry.earlier_mark}."
        entry.row = row
        entry.work = (
            _fingerprint(submission) if mark.points and _is_for_good(submission, mark) else ""
        )
        entry.feedback_path = submission.feedback_path
        self._ledger.put(self._test, entry, write_page(submission, mark, self._exam))

    def _show_if_whole(self) -> None:
        if not self.waiting:
            self._ledger.show(self._test)


def row_of(entry: Entry) -> Row:
    return entry.row | {
        "problem": f"{entry.note} {entry.row['problem']}".strip(),
        "similar_to": entry.similar_to,
    }


def _is_same(shown: Test | None, test: Test) -> bool:
    """An earlier release kept no details of its test."""
    return shown in (test, replace(test, details=""))


def _is_for_good(submission: Submission, mark: Mark) -> bool:
    """Tell whether playing the same work again would only give the same result."""
    if submission.brain is None or submission.brain.urls:
        return False  # another bot may answer at that address next time
    # A trusted brain that did not load may do so once a library is installed.
    return bool(mark.points) or not submission.is_trusted


def _fingerprint(submission: Submission) -> str:
    facts = (
        submission.digest,
        submission.name,
        submission.id,
        submission.file,
        submission.note_to_teacher,
        submission.feedback_path,
    )
    return hashlib.sha256(ascii(facts).encode()).hexdigest()


def _match(submissions: Sequence[Submission], entries: list[Entry]) -> dict[Submission, Entry]:
    """Find each pupil's entry by her id, or else by her name. If several would fit, none does."""
    keys: list[Callable[[Submission | Entry], Hashable]] = [
        lambda pupil: (pupil.id, pupil.name),
        lambda pupil: pupil.id,
        lambda pupil: pupil.name,
        lambda pupil: pupil.name.casefold(),
    ]
    matches: dict[Submission, Entry] = {}
    unchanged = defaultdict(list)
    for entry in entries:
        unchanged[entry.id, entry.name, entry.file].append(entry)
    for submission in submissions:  # this alone tells namesakes with no ids apart
        if same := unchanged[submission.id, submission.name, submission.file]:
            matches[submission] = same.pop(0)
    for key in keys:
        uses = Counter(map(key, submissions))
        entries_by_key = defaultdict(list)
        for entry in entries:
            entries_by_key[key(entry)].append(entry)
        taken = {entry.number for entry in matches.values()}
        for submission in submissions:
            fitting = entries_by_key[key(submission)]
            if submission in matches or not key(submission) or uses[key(submission)] > 1:
                continue
            if len(fitting) == 1 and fitting[0].number not in taken:
                have_two_ids = submission.id and fitting[0].id and submission.id != fitting[0].id
                if not have_two_ids:
                    matches[submission] = fitting[0]
    return matches


def _check_is_same_class(
    submissions: Sequence[Submission], shown: list[Entry], matches: dict[Submission, Entry]
) -> None:
    new = len(submissions) - len(matches)
    # Those who handed in early are all in it. Names alone could be another class's too.
    has_grown = len(matches) == len(shown) and all(entry.id for entry in shown)
    if new > len(matches) and not has_grown:
        raise MistakeError(
            f"This looks like another class: {new} of its {len(submissions)} pupils are not in the "
            "report. Give --report another folder. To add latecomers, mark a download of the whole "
            "class, and only what is new will be played."
        )


def _check_nobody_is_missing(shown: list[Entry], matches: dict[Submission, Entry]) -> None:
    matched = {entry.number for entry in matches.values()}
    missing = [entry.name for entry in shown if entry.has_mark and entry.number not in matched]
    if missing:
        names = first_few(missing, _MOST_NAMED)
        raise MistakeError(
            "This is another test than the report's, so everyone must be marked again, but the "
            f"download lacks {printable(names)}. Give the options that the report was made with, "
            "which marks.csv shows, or give --report another folder."
        )
