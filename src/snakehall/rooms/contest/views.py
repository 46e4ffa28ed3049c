"""What the HTTP API shows of a contest: the ladder, the bracket and the entrants' records."""

from collections.abc import Mapping
from dataclasses import dataclass

from msgspec.structs import asdict, astuple

from ...names import name_key
from ..names import MAX_LENGTH
from ..seats import Seats
from .bracket import Duel
from .final import Final, in_seeding_order, is_eligible
from .ladder import Ladder, Row
from .shown_replays import ShownReplays

# A query may be any length, so it is cut before its key is worked out. No name is this long.
_MAX_QUERY_LENGTH = 4 * MAX_LENGTH
_REMOVED = "(removed)"


@dataclass(frozen=True)
class Views:
    """The views of a contest at one moment."""

    ladder: Ladder
    rows: list[Row]
    final: Final | None
    seats: Seats
    replays: ShownReplays
    paused: bool

    def named(self, name: str, query: Mapping[str, str]) -> object:
        """Return one of the views, or None if it asks for an unknown entrant."""
        if name == "contest":
            final = self._describe_final(self.final) if self.final else None
            return {"ladder": self.rows, "final": final}
        if name == "ladder.csv":
            return [Row.__struct_fields__, *(astuple(row) for row in self.rows)]
        if name == "entrants":
            rows = in_seeding_order(self.rows + self._rows_of_those_who_only_saved())
            return [self._describe_for_the_host(row) for row in rows]
        return self._describe_entrant(name_key(query.get("name", "")[:_MAX_QUERY_LENGTH]))

    def _describe_entrant(self, key: str) -> dict[str, object] | None:
        row = next((row for row in self.rows if name_key(row.name) == key), None)
        if row is None:
            return None
        career = self.ladder.careers[key]
        recent = list(reversed(career.shown_notes()))
        self.replays.note_shown(note.id for note in recent)
        return {
            **asdict(row),
            "late_moves": career.late_moves,
            "deaths": dict(career.deaths),
            "recent": recent,
            "final": self.final.fate_of(key) if self.final else None,
        }

    def _rows_of_those_who_only_saved(self) -> list[Row]:
        listed = {name_key(row.name) for row in self.rows} | self.seats.removed
        return [
            Row(None, owner.name, protected=True)
            for owner in self.seats.owners()
            if owner.locker and name_key(owner.name) not in listed
        ]

    def _describe_for_the_host(self, row: Row) -> dict[str, object]:
        owner = self.seats.owner_of(row.name)
        address = owner.address if owner else ""
        return {**asdict(row), "address": address, "eligible": is_eligible(row)}

    def _describe_final(self, final: Final) -> dict[str, object]:
        bracket = final.bracket
        has_withdrawn = bracket.champion in bracket.withdrawn  # as both in the last duel may have
        waiting = [
            {"name": self._public_name(name), "seconds": None if self.paused else seconds}
            for name, seconds in final.awaited.items()
        ]
        return {
            "rounds": [[self._describe_duel(duel) for duel in round] for round in bracket.rounds],
            "champion": _REMOVED if has_withdrawn else self._public_name(bracket.champion),
            "best_of": bracket.best_of,
            "paused": self.paused,
            "waiting": waiting,
        }

    def _describe_duel(self, duel: Duel) -> dict[str, object]:
        return {
            "names": [self._public_name(name) for name in duel.names],
            "wins": list(duel.wins),
            "winner": self._public_name(duel.winner),
            "given": list(duel.given),
            "forfeit": duel.forfeit,
        }

    def _public_name(self, name: str | None) -> str | None:
        if name and name_key(name) in self.seats.removed:
            return _REMOVED
        return name
