"""Writing marks into the teacher's own file, so that her course site can import it again."""

import re
from collections.abc import Iterable, Mapping

from ..mistakes import MistakeError
from .questions import choose
from .sheet import Sheet

_NUMBER = re.compile(r"\d+([.,]\d+)?")
_ASSIGNMENT = re.compile(r".* \(\d+\)")


class Gradebook:
    """Making one finds the column for the marks, or raises MistakeError or QuestionError."""

    def __init__(self, sheet: Sheet, column: str = "") -> None:
        self.sheet = sheet
        self._rows = sheet.table.filled_rows()
        self._answers = {"column": self._whole_heading(column)}
        if sheet.site == "moodle":
            self._column, self._maximum = self._find_moodles()
        elif sheet.site == "canvas":
            self._column, self._maximum = self._find_canvass()
        else:
            raise MistakeError(
                "Marks can be written only into Moodle's grading worksheet or Canvas's gradebook "
                "export, and this list is neither."
            )

    def filled(self, marks: Mapping[int, float]) -> str:
        """`marks` are out of 100, by the index of each pupil's row. No other cell changes."""
        rows = [list(row) for row in self.sheet.table.rows]
        for index, mark in marks.items():
            row = rows[index]
            row += [""] * (self._column + 1 - len(row))
            row[self._column] = self._as_points(mark)
        return self.sheet.table._replace(rows=rows).as_text()

    def _as_points(self, mark: float) -> str:
        maximum = _read_number(self._maximum)
        points = f"{min(round(mark * maximum / 100, 2), maximum):.2f}"
        return points.replace(".", ",") if "," in self._maximum else points

    def _whole_heading(self, typed: str) -> str:
        """Let a column of Canvas's be given without its number."""
        heading = self.sheet.heading
        fitting = [each for each in heading if typed and each.startswith(f"{typed} (")]
        return fitting[0] if len(fitting) == 1 and typed not in heading else typed

    def _find_moodles(self) -> tuple[int, str]:
        """The grade is followed by the maximum, which is the same number in every row."""
        body = [self._rows[pupil.row] for pupil in self.sheet.pupils]
        columns = []
        for column in range(1, len(body[0]) - 1):
            grades = {row[column] for row in body} - {""}
            maximum, *others = {row[column + 1] for row in body}
            is_a_maximum = not others and _NUMBER.fullmatch(maximum) and _read_number(maximum) > 0
            if is_a_maximum and all(map(_NUMBER.fullmatch, grades)):
                columns.append(column)
        if not columns:
            raise MistakeError(
                "This worksheet has no maximum grade. Give the assignment points in Moodle, and "
                "not a scale, and download it again."
            )
        column = self._one_of(columns)
        return column, body[0][column + 1]

    def _find_canvass(self) -> tuple[int, str]:
        heading = self.sheet.heading
        columns = [index for index, cell in enumerate(heading) if _ASSIGNMENT.fullmatch(cell)]
        if not columns:
            raise MistakeError(
                "This gradebook has no assignment. Add it in Canvas, and export again."
            )
        of_pupils = {pupil.row for pupil in self.sheet.pupils}
        # A lone column with marks in it is likely to be an earlier assignment's.
        has_marks = any(self._rows[index][columns[0]] for index in of_pupils)
        column = self._one_of(columns, must_ask=has_marks)
        above = [row for index, row in self._rows.items() if index < min(of_pupils)]
        maximum = next((row[column] for row in above if _NUMBER.fullmatch(row[column])), "0")
        if not _read_number(maximum):
            raise MistakeError(f"This gradebook gives no points possible for {heading[column]}.")
        return column, maximum

    def _one_of(self, columns: list[int], must_ask: bool = False) -> int:
        if len(columns) == 1 and not must_ask and not self._answers["column"]:
            return columns[0]
        choices = [self.sheet.heading[each] for each in columns]
        question = "Which column is for these marks? They replace any that it has."
        return columns[choose("column", question, choices, self._answers)]


def match_marks(
    sheet: Sheet, rows: Iterable[Mapping[str, object]]
) -> tuple[dict[int, float], list[str]]:
    """Return each mark by the index of its pupil's row, and the names of those who have no row.

    Someone with an id is found by that alone. Anyone else needs a full name that only one has.
    """
    marks = {}
    left_out = []
    for row in rows:
        if row["id"]:
            fitting = [each for each in sheet.pupils if each.id == row["id"]]
        else:
            name = str(row["name"]).casefold()
            fitting = [each for each in sheet.pupils if each.full_name.casefold() == name]
        if not isinstance(row["mark"], float):
            continue
        if len(fitting) == 1:
            marks[fitting[0].row] = row["mark"]
        else:
            left_out.append(str(row["name"]))
    return marks, left_out


def _read_number(text: str) -> float:
    return float(text.replace(",", "."))
