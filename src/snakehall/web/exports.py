"""The stored results, as files for the host."""

import asyncio
from collections.abc import Iterator

import msgspec
from starlette.requests import Request
from starlette.responses import Response

from ..rooms.kinds import KINDS
from ..runtime.messages import ReadResults, Stored
from ..storage.store import Record
from ..wording.spreadsheets import rows_as_csv
from .room_requests import ask, gateway_of

_RECORD_COLUMNS = ("id", "room", "game", "ended_at")
_PLACING_COLUMNS = ("rank", "name", "crowns", "food", "deaths", "bot")


async def results_json(request: Request) -> Response:
    records = await _read_records(request)
    content = await asyncio.to_thread(_as_json, records)
    return Response(content, media_type="application/json")


async def results_csv(request: Request) -> Response:
    records = await _read_records(request)
    columns = _RECORD_COLUMNS + _PLACING_COLUMNS
    content = await asyncio.to_thread(rows_as_csv, columns, _rows(records))
    return Response(content, media_type="text/csv")


async def _read_records(request: Request) -> list[bytes]:
    """Return each result, as JSON, of the games that `?game=` names, or else of every game."""
    games = request.query_params.getlist("game")
    if not games:
        games = [kind.game for kind in KINDS]
    distinct_games = tuple(dict.fromkeys(games))
    stored = await ask(gateway_of(request), ReadResults(distinct_games), Stored)
    return stored.items


def _as_json(records: list[bytes]) -> bytes:
    return b"[" + b",".join(records) + b"]"


def _rows(records: list[bytes]) -> Iterator[list[object]]:
    """Yield one row for each player of each result."""
    decoder = msgspec.json.Decoder(Record)
    for encoded in records:
        record = decoder.decode(encoded)
        about_record = [getattr(record, column) for column in _RECORD_COLUMNS]
        for placing in record.standings:
            yield about_record + [getattr(placing, column) for column in _PLACING_COLUMNS]
