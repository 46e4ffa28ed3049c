"""The cells of a CSV file, as people save it."""

import csv
import io
import re
import unicodedata
from collections import Counter
from typing import NamedTuple

from ..mistakes import MistakeError

MOST_CHARACTERS = 5_000_000
_BOM = "\ufeff"
_DELIMITERS = "\t;,"  # where two fit equally, a name is likelier to have the later in it
_EXCELS_HINT = re.compile(r"sep=.\r?\n")


class Table(NamedTuple):
    rows: list[list[str]]  # exactly as they are in the file
    delimiter: str
    preamble: str  # a BOM, or Excel's line that names the delimiter

    def filled_rows(self) -> dict[int, list[str]]:
        """Return each row that is not empty by its index, tidied, and all of one length."""
        tidy = {index: list(map(_tidy, row)) for index, row in enumerate(self.rows)}
        filled = {index: row for index, row in tidy.items() if any(row)}
        width = max(map(len, filled.values()), default=0)
        return {index: row + [""] * (width - len(row)) for index, row in filled.items()}

    def as_text(self) -> str:
        text = io.StringIO()
        csv.writer(text, delimiter=self.delimiter).writerows(self.rows)
        return self.preamble + text.getvalue()


def read_table(text: str) -> Table:
    if len(text) > MOST_CHARACTERS:
        raise MistakeError(f"This list is over the limit of {MOST_CHARACTERS:,} characters.")
    if "\ufffd" in text or "\0" in text:
        raise MistakeError('This list is not UTF-8 text. In a spreadsheet, save it as "CSV UTF-8".')
    body = text.removeprefix(_BOM)
    if hint := _EXCELS_HINT.match(body):
        body = body[hint.end() :]
    preamble = text[: len(text) - len(body)]
    try:
        tables = [Table(_split(body, each), each, preamble) for each in _DELIMITERS]
    except csv.Error as error:
        raise MistakeError(f"This list cannot be read as CSV: {error}.") from None
    return max(tables, key=_fit)


def _split(text: str, delimiter: str) -> list[list[str]]:
    lines = io.StringIO(text, newline="")
    return list(csv.reader(lines, delimiter=delimiter))


def _fit(table: Table) -> tuple[float, int]:
    """Say how well a delimiter fits: the share of rows that it splits alike, and into how many.

    It is a share, since the wrong one takes each line of a pupil's quoted code for a row.
    """
    widths = Counter(len(row) for row in table.rows if len(row) > 1)
    fits = ((rows / len(table.rows), width) for width, rows in widths.items())
    return max(fits, default=(0, 0))


def _tidy(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", cell).split())
