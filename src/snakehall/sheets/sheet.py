"""Who is in a table."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from itertools import permutations
from typing import Literal, NamedTuple

from msgspec import Struct

from ..mistakes import MistakeError
from .questions import Answers, choose
from .table import Table, read_table

MOST_PUPILS = 1000
Site = Literal["moodle", "canvas", ""]
Rows = Mapping[int, list[str]]  # by their index in the table

_LONGEST_CELL = 200  # of a name, an id or an address
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
_PARTICIPANT = re.compile(r"(\D+?) ?(\d+)")
_ID = re.compile(r"[A-Za-z]{0,3}-?\d[\d-]*")
_FEWEST_MOODLE_COLUMNS = 6
_FIRST_NAME = re.compile(r"(?i)(first|given|fore) ?name|vorname|prénom|voornaam|nombre|imię")
_LAST_NAME = re.compile(r"(?i)(last|family|sur) ?name|nachname|nom|achternaam|apellidos?|nazwisko")
_NAME = re.compile(
    r"(?i)(full |student |pupil )?names?|students?|pupils?|nom|nome|nombre|naam|namn|navn|élèves?"
    r"|vollständiger name|nom complet|nombre completo|schüler|имя|фио|姓名|氏名|名前|이름|الاسم"
)


class Listed(Struct, frozen=True, omit_defaults=True):
    """One pupil, as a table has her."""

    full_name: str
    id: str = ""  # Moodle's holds for one assignment only
    email: str = ""
    site: Site = ""
    row: int = 0  # her index in the table


class Sheet(NamedTuple):
    table: Table
    site: Site
    heading: list[str]
    pupils: list[Listed]


def read_sheet(text: str, answers: Answers) -> Sheet:
    """Raise MistakeError, which is a QuestionError if the teacher can settle it."""
    table = read_table(text)
    rows = table.filled_rows()
    sheet = _as_canvas(table, rows) or _as_moodle(table, rows) or _as_any(table, rows, answers)
    if not sheet.pupils:
        raise MistakeError("There is nobody in this list.")
    if len(sheet.pupils) > MOST_PUPILS:
        raise MistakeError(
            f"This list has {len(sheet.pupils):,} pupils. It may have {MOST_PUPILS:,}."
        )
    for pupil in sheet.pupils:
        if not pupil.full_name:
            raise MistakeError(f"Row {pupil.row + 1} of this list has no name.")
        if max(map(len, (pupil.full_name, pupil.id, pupil.email))) > _LONGEST_CELL:
            raise MistakeError(
                f"Row {pupil.row + 1} has over {_LONGEST_CELL} characters in one cell. "
                "Is a quote left open?"
            )
    return sheet


def _as_canvas(table: Table, rows: Rows) -> Sheet | None:
    """Its first columns are a name, in one part or two, and then ID."""
    top = next((index for index, row in rows.items() if _is_canvas_heading(row)), None)
    if top is None:
        return None
    heading = rows[top]
    id_column = [cell.upper() for cell in heading].index("ID")
    pupils = []
    for index, row in rows.items():
        name = ", ".join(filter(None, row[:id_column]))
        # Other rows have the points that are possible, or say how marks are posted.
        if index > top and row[id_column].isdigit() and name != "Student, Test":
            last, _, first = name.partition(", ")
            email = next(filter(_EMAIL.fullmatch, row[id_column:]), "")
            pupils.append(Listed(f"{first} {last}".strip(), row[id_column], email, "canvas", index))
    return Sheet(table, "canvas", heading, pupils)


def _is_canvas_heading(row: list[str]) -> bool:
    has_an_assignment = any(re.search(r" \(\d+\)$", cell) for cell in row)
    has_an_id = "ID" in (cell.upper() for cell in row[1:3])
    return has_an_id and (has_an_assignment or "SECTION" in map(str.upper, row))


def _as_moodle(table: Table, rows: Rows) -> Sheet | None:
    """Its first column is a word and a number, such as "Participant 481222"."""
    found = {index: it for index, row in rows.items() if (it := _PARTICIPANT.fullmatch(row[0]))}
    found = {index: it for index, it in found.items() if any(rows[index][1:])}
    if not found or len(rows[min(found)]) < _FEWEST_MOODLE_COLUMNS:
        return None
    above = [row for index, row in rows.items() if index < min(found)]
    has_one_word = len({it[1] for it in found.values()}) == 1
    if not above or not has_one_word or _ID.fullmatch(rows[min(found)][0]):
        return None
    body = {index: rows[index] for index in found}
    email_column = _find_column(body, _EMAIL.fullmatch)
    # Under blind marking it has no names, and its second column says how far each has got.
    is_blind = email_column is None and len({row[1] for row in body.values()}) <= len(body) / 2
    pupils = [
        Listed(
            row[0 if is_blind else 1], found[index][2], _cell(row, email_column), "moodle", index
        )
        for index, row in body.items()
    ]
    return Sheet(table, "moodle", above[-1], pupils)


def _as_any(table: Table, rows: Rows, answers: Answers) -> Sheet:
    if _has_one_name_a_line(table, rows):
        rows = {index: [", ".join(filter(None, row))] for index, row in rows.items()}
    rows = _without_titles(rows)
    email_column = _find_column(rows, _EMAIL.fullmatch)
    id_column = _find_column(rows, _ID.fullmatch)
    heading: list[str] = []
    if rows and _is_a_heading(rows[min(rows)], email_column, id_column):
        heading = rows.pop(min(rows))
    if not rows:
        return Sheet(table, "", heading, [])

    columns = range(len(rows[min(rows)]))
    with_words = [each for each in columns if _is_mostly(rows, each, _has_letters)]
    candidates = [each for each in with_words if each not in (email_column, id_column)]
    name_columns = _find_name_columns(rows, heading, candidates, answers)
    pupils = [
        Listed(
            full_name=" ".join(row[each] for each in name_columns).strip(),
            id=_cell(row, id_column),
            email=_cell(row, email_column),
            row=index,
        )
        for index, row in rows.items()
    ]
    return Sheet(table, "", heading, pupils)


def _has_one_name_a_line(table: Table, rows: Rows) -> bool:
    """Tell whether its commas are only those of names such as "Hill, Sam"."""
    cells = [cell for row in rows.values() for cell in row]
    if table.delimiter != "," or any(
        _EMAIL.fullmatch(each) or _ID.fullmatch(each) for each in cells
    ):
        return False
    after_commas = [cell for row in table.rows for cell in row[1:] if cell.strip()]
    if not all(cell.startswith(" ") for cell in after_commas):
        return False
    first_row = rows[min(rows)] if rows else []
    return len(first_row) <= 2 and not (all(first_row) and any(map(_names_a_column, first_row)))


def _without_titles(rows: Rows) -> dict[int, list[str]]:
    """Leave out lone cells above a table of several columns."""
    widths = {index: sum(map(bool, row)) for index, row in rows.items()}
    is_a_table = bool(rows) and Counter(widths.values()).most_common(1)[0][0] > 1
    headings = [index for index, row in rows.items() if any(map(_names_a_column, row))]
    wide = [index for index, width in widths.items() if width > 1] if is_a_table else []
    first = min(wide or headings or rows, default=0)
    return {index: row for index, row in rows.items() if index >= first}


def _is_a_heading(row: list[str], email_column: int | None, id_column: int | None) -> bool:
    tests = (email_column, _EMAIL), (id_column, _ID)
    is_unlike_the_rest = any(
        _cell(row, at) and not form.fullmatch(_cell(row, at)) for at, form in tests
    )
    return is_unlike_the_rest or any(map(_names_a_column, row))


def _names_a_column(cell: str) -> bool:
    return any(form.fullmatch(cell) for form in (_NAME, _FIRST_NAME, _LAST_NAME))


def _find_name_columns(
    rows: Rows, heading: list[str], candidates: list[int], answers: Answers
) -> tuple[int, ...]:
    if not candidates:
        raise MistakeError("No column of this list has names in it.")
    first, last, whole = (
        [each for each in candidates if heading and form.fullmatch(heading[each])]
        for form in (_FIRST_NAME, _LAST_NAME, _NAME)
    )
    if len(first) == 1 and len(last := [each for each in last or whole if each not in first]) == 1:
        return first[0], last[0]
    if len(whole) == 1 or len(candidates) == 1:
        return ((whole or candidates)[0],)
    options: list[tuple[int, ...]] = [(each,) for each in candidates]
    options += (pair for pair in permutations(candidates, 2) if abs(pair[0] - pair[1]) == 1)
    example = rows[min(rows)]
    choices = [
        " ".join(example[each] for each in option)
        + f" (column {' and '.join(str(each + 1) for each in option)})"
        for option in options
    ]
    return options[choose("name", "Which is the first pupil's full name?", choices, answers)]


def _find_column(rows: Rows, fits: Callable[[str], object]) -> int | None:
    columns: Collection[int] = range(len(rows[min(rows)])) if rows else ()
    return next((each for each in columns if _is_mostly(rows, each, fits)), None)


def _is_mostly(rows: Rows, column: int, fits: Callable[[str], object]) -> bool:
    cells = [row[column] for row in rows.values() if row[column]]
    return bool(cells) and 2 * sum(1 for cell in cells if fits(cell)) >= len(cells)


def _has_letters(cell: str) -> bool:
    return any(character.isalpha() for character in cell)


def _cell(row: list[str], column: int | None) -> str:
    return "" if column is None else row[column]
