"""CSV that a spreadsheet opens safely."""

import csv
import io
from collections.abc import Iterable


def rows_as_csv(columns: Iterable[str], rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    text.write(",".join(columns) + "\r\n")
    # Quoted, so that a spreadsheet which splits on semicolons still sees a name as one cell.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_as_cell, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")  # Excel reads UTF-8 only after a BOM


def _as_cell(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    if isinstance(value, str) and value.lstrip().startswith(tuple("=+-@＝＋－＠")):
        return f"'{value}"
    return int(value) if isinstance(value, bool) else value
