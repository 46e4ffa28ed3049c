"""What the HTTP API shows of a contest: the ladder, the bracket and one entrant's record."""

from collections.abc import Container, Mapping

from msgspec.structs import asdict, astuple

from ...names import name_key
from ..names import MAX_LENGTH
from .bracket import Bracket, Duel
from .ladder import Career, Ladder, Row

# A query may be any length, so it is cut before its key is worked out. No name is this long.
_MAX_QUERY_LENGTH = 4 * MAX_LENGTH


def view_of(
    name: str,
    query: Mapping[str, str],
    ladder: Ladder,
    rows: list[Row],
    bracket: Bracket | None,
    hidden: Container[str],
) -> object:
    """Return one of the contest's views, or None if it asks for an unknown entrant."""
    if name == "contest":
        final = _describe_bracket(bracket, hidden) if bracket else None
        return {"ladder": rows, "final": final}
    if name == "ladder.csv":
        return [Row.__struct_fields__, *(astuple(row) for row in rows)]
    key = name_key(query.get("name", "")[:_MAX_QUERY_LENGTH])
    for row in rows:
        if name_key(row.name) == key:
            return _describe_entrant(row, ladder.careers[key], bracket)
    return None


def _describe_entrant(row: Row, career: Career, bracket: Bracket | None) -> dict[str, object]:
    return {
        **asdict(row),
        "late_moves": career.late_moves,
        "deaths": dict(career.deaths),
        "recent": list(reversed(career.shown_notes())),
        "final": bracket.fate_of(row.name) if bracket else None,
    }


def _describe_bracket(bracket: Bracket, hidden: Container[str]) -> dict[str, object]:
    rounds = []
    for round in bracket.rounds:
        rounds.append([_describe_duel(duel, hidden) for duel in round])
    return {
        "rounds": rounds,
        "champion": _public_name(bracket.champion, hidden),
        "best_of": bracket.best_of,
    }


def _describe_duel(duel: Duel, hidden: Container[str]) -> dict[str, object]:
    return {
        "names": [_public_name(name, hidden) for name in duel.names],
        "wins": list(duel.wins),
        "winner": _public_name(duel.winner, hidden),
    }


def _public_name(name: str | None, hidden: Container[str]) -> str | None:
    if name and name_key(name) in hidden:
        return "(removed)"
    return name
