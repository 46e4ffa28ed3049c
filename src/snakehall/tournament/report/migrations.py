"""Taking in a report with no ledger, as an earlier release made, from its CSV and its zip."""

import csv
import html
import re
import zipfile
from collections import defaultdict
from pathlib import Path

from ...players.limits import USUAL_MOVE_MS
from ...wording.quoting import printable
from ...wording.spreadsheets import without_guard
from ..exam import Test
from ..seeds import choose_seed
from .ledger import Entry, Ledger
from .of_pupil import Row

_TEXT_COLUMNS = ("name", "id", "file", "problem", "rules")
_AGAINST = "against "
_TITLE = re.compile(rb"<title>Feedback for (.*?)</title>")


def take_in_earlier_report(marks: Path, feedback: Path, ledger: Ledger) -> None:
    with marks.open(encoding="utf-8-sig", newline="") as file:
        rows = [_read_row(cells) for cells in csv.DictReader(file)]
    first = rows[0]
    opponents = tuple(key.removeprefix(_AGAINST) for key in first if key.startswith(_AGAINST))
    games = int(str(first["games"]))
    move_ms = int(str(first["move_ms"]))
    test = Test(str(first["rules"]), games, choose_seed(str(first["seed"])), move_ms, opponents, "")

    with zipfile.ZipFile(feedback) as archive, ledger.changing():
        paths_by_name = defaultdict(list)
        for path in archive.namelist():
            if title := _TITLE.search(archive.read(path)):
                paths_by_name[html.unescape(title[1].decode())].append(path)
        ledger.show(test)
        for row in rows:
            paths = paths_by_name[printable(str(row["name"]))]
            id = re.escape(str(row["id"]))
            # Namesakes are told apart by the id that a course site has put in the path.
            with_her_id = [each for each in paths if re.search(rf"[_ ]{id}[_.]", each)]
            path = next(iter(with_her_id if id else paths), "")
            if path:
                paths.remove(path)
            entry = Entry(row, feedback_path=path if row["id"] else "")
            ledger.put(test, entry, archive.read(path) if path else None)


def _read_row(cells: dict[str, str]) -> Row:
    row: Row = {}
    for column, text in cells.items():
        if column in _TEXT_COLUMNS:
            row[column] = without_guard(text)
        elif column == "seed":
            row[column] = choose_seed(without_guard(text))
        elif text:
            row[column] = float(text) if "." in text else int(text)
        else:
            row[column] = None
    row.setdefault("move_ms", USUAL_MOVE_MS)
    return row
