"""A contest over HTTP."""

from collections.abc import Container, Mapping

import msgspec

from ...names import name_key
from ..names import MAX_LENGTH
from .bracket import Bracket
from .ladder import Ladder, Row


def view_of(
    name: str,
    query: Mapping[str, str],
    ladder: Ladder,
    rows: list[Row],
    bracket: Bracket | None,
    hidden: Container[str],
) -> object:
    if name == "contest":
        return {"ladder": rows, "final": bracket and bracket.as_json(hidden)}
    if name == "ladder.csv":
        return [Row.__struct_fields__, *map(msgspec.structs.astuple, rows)]
    key = name_key(query.get("name", "")[: 4 * MAX_LENGTH])
    for row in (row for row in rows if name_key(row.name) == key):
        career = ladder.careers[key]
        # Newer games may not have been saved yet.
        saved = career.recent[: max(len(career.recent) - (career.games - row.games), 0)]
        more = {
            "late_moves": career.late_moves,
            "deaths": dict(career.deaths),
            "recent": saved[::-1],
            "final": bracket and bracket.fate_of(row.name),
        }
        return msgspec.structs.asdict(row) | more
    return None
