"""Results as files."""

import msgspec

from ..spreadsheets import rows_as_csv
from ..storage.store import Record

_COLUMNS = ("id", "room", "game", "ended_at", "rank", "name", "crowns", "food", "deaths", "bot")


def results_as_json(records: list[bytes]) -> bytes:
    return b"[" + b",".join(records) + b"]"


def results_as_csv(records: list[bytes]) -> bytes:
    rows = (
        (r.id, r.room, r.game, r.ended_at, p.rank, p.name, p.crowns, p.food, p.deaths, p.bot)
        for r in map(msgspec.json.Decoder(Record).decode, records)
        for p in r.standings
    )
    return rows_as_csv(_COLUMNS, rows)
