"""Results as files."""

import csv
import io

import msgspec

from ..quoting import as_cell
from ..storage.store import Record

_COLUMNS = ("id", "room", "game", "ended_at", "rank", "name", "crowns", "food", "deaths", "bot")


def results_as_json(records: list[bytes]) -> bytes:
    return b"[" + b",".join(records) + b"]"


def results_as_csv(records: list[bytes]) -> bytes:
    text = io.StringIO()
    # Quoted, so that a spreadsheet which splits on semicolons still sees a name as one cell.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    text.write(",".join(_COLUMNS) + "\r\n")
    for record in map(msgspec.json.Decoder(Record).decode, records):
        about = (record.id, as_cell(record.room), record.game, record.ended_at)
        for p in record.standings:
            writer.writerow(
                (*about, p.rank, as_cell(p.name), p.crowns, p.food, p.deaths, int(p.bot))
            )
    return text.getvalue().encode("utf-8-sig")  # Excel reads UTF-8 only after a BOM
