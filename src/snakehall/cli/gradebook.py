"""What `--gradebook` and `--column` mean."""

import json
from pathlib import Path

from ..mistakes import MistakeError
from ..players.console import Console
from ..sheets.gradebook import Gradebook, match_marks
from ..sheets.questions import QuestionError
from ..sheets.sheet import read_sheet
from ..tournament.report.of_pupil import Row
from ..wording.quoting import printable
from ..wording.suggestions import first_few, one_of

_MOST_NAMED = 10


def open_gradebook(path: Path | None, column: str, report: Path | None) -> Gradebook | None:
    """Read it before any game is played, so that none is played in vain."""
    if path is None:
        return None
    if report is None:
        raise MistakeError("--gradebook needs --report, since the filled copy is written there.")
    try:
        data = path.read_bytes()
    except OSError as error:
        raise MistakeError(f"Cannot read {printable(str(path))}: {error.strerror}.") from None
    text = data.decode(json.detect_encoding(data), errors="replace")
    try:
        return Gradebook(read_sheet(text, answers={}), column)
    except QuestionError as question:
        if question.key != "column":
            raise MistakeError(
                f"{printable(str(path))} is neither Moodle's worksheet nor Canvas's export."
            ) from None
        raise MistakeError(f"{question.text} Give --column {one_of(question.choices)}.") from None


def tell_who_is_left_out(gradebook: Gradebook, rows: list[Row]) -> None:
    marks, left_out = match_marks(gradebook.sheet, rows)
    Console().show(f"The report's gradebook.csv has {len(marks)} marks, ready to import.")
    if left_out:
        Console().show(
            f"It has no row for {printable(first_few(left_out, _MOST_NAMED))}. Is it the file of "
            "this very assignment?"
        )
