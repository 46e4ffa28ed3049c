"""The report of `mark`: marks.csv, an HTML page for each pupil, feedback.zip and gradebook.csv."""

import io
import time
import zipfile
from collections.abc import Iterable
from pathlib import Path, PurePath

from ...match.player import Report
from ...sheets.gradebook import Gradebook, match_marks
from ...wording.spreadsheets import rows_as_csv
from .folder import ReportFolder, file_stems
from .for_canvas import in_the_form_of
from .ledger import Entry, Ledger
from .mark_book import row_of
from .migrations import take_in_earlier_report

MARKS = "marks.csv"
FEEDBACK = "feedback.zip"
GRADEBOOK = "gradebook.csv"
_REST_FACTOR = 20  # so that writing a large class takes at most a twentieth of the time


class ClassReport:
    """The files always show what the ledger holds, or did a moment ago."""

    def __init__(self, path: Path, tell: Report, gradebook: Gradebook | None = None) -> None:
        self._folder = ReportFolder(
            path, [MARKS, FEEDBACK, *([GRADEBOOK] if gradebook else [])], tell
        )
        self._gradebook = gradebook
        self.ledger = Ledger(path)
        if self.ledger.shown_test is None and {MARKS, FEEDBACK} <= self._folder.earlier_files():
            take_in_earlier_report(path / MARKS, path / FEEDBACK, self.ledger)
        self._rests_until = 0.0

    def close(self) -> None:
        self.ledger.close()

    def write_if_rested(self) -> bool:
        """Write the files, unless that was done so lately that it would slow the marking."""
        if time.monotonic() < self._rests_until:
            return False
        self.write()
        return True

    def write(self) -> None:
        began = time.monotonic()
        entries = self.ledger.entries(self.ledger.shown_test)
        zipped = io.BytesIO()
        with zipfile.ZipFile(zipped, "w", zipfile.ZIP_DEFLATED) as archive:
            for entry, name in zip(entries, _page_names(entries), strict=True):
                if page := self.ledger.page_of(entry):
                    self._folder.write(f"feedback/{name}", page)
                    archive.writestr(entry.feedback_path or name, _for_the_site(entry, page))
        self._folder.write(FEEDBACK, zipped.getvalue())
        rows = [row_of(entry) for entry in entries]
        self._folder.write(MARKS, rows_as_csv(rows[0], (row.values() for row in rows)))
        if self._gradebook:
            marks, _ = match_marks(self._gradebook.sheet, rows)
            self._folder.write(GRADEBOOK, self._gradebook.filled(marks).encode())
        self._folder.finish()
        self._rests_until = time.monotonic() + _REST_FACTOR * (time.monotonic() - began)


def _for_the_site(entry: Entry, page: bytes) -> bytes:
    return in_the_form_of(PurePath(entry.feedback_path).suffix, page)


def _page_names(entries: Iterable[Entry]) -> list[str]:
    stems = file_stems(f"{entry.name} {entry.id}".strip() for entry in entries)
    return [f"{stem}.html" for stem in stems]
