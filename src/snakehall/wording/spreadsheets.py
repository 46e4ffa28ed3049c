"""CSV that a spreadsheet opens safely."""

import csv
import io
from collections.abc import Iterable

_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def rows_as_csv(columns: Iterable[str], rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerow(columns)
    # Text is quoted, so that a spreadsheet which splits on semicolons sees a name as one cell.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    for row in rows:
        writer.writerow(map(_as_cell, row))
    return text.getvalue().encode("utf-8-sig")  # Excel reads UTF-8 only after a BOM


def without_guard(cell: str) -> str:
    """Return the text that one of our own cells was written from."""
    return cell[1:] if _as_cell(cell[1:]) == cell else cell


def _as_cell(value: object) -> object:
    """Write true and false as 1 and 0, and keep text from being run as a formula."""
    if isinstance(value, bool):
        return int(value)
    if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS):
        return f"'{value}"
    return value
