"""What the HTTP API shows of a contest: the ladder, the bracket and the entrants' records."""

import math
from collections.abc import Container, Mapping
from dataclasses import dataclass

from msgspec.structs import asdict, astuple

from ..seats import Seats
from .bracket import Bracket, Duel
from .deadlines import Deadlines, write_time
from .final import Final, in_seeding_order
from .ladder import Ladder, Row
from .messages import ContestStatus

# A query may be any length, so it is cut before it is looked up. No name is this long.
_MAX_QUERY_LENGTH = 256
_REMOVED = "(removed)"


@dataclass(frozen=True)
class Views:
    """The views of a contest at one moment. Looking at one changes nothing."""

    ladder: Ladder
    rows: dict[str, Row]  # by member, in the ladder's order
    final: Final | None
    seats: Seats
    status: ContestStatus
    eligible: Container[str]
    deadlines: Deadlines

    def named(self, name: str, query: Mapping[str, str]) -> object:
        """Return one of the views, or None if it asks for an unknown entrant."""
        if name == "contest":
            final = self._describe_final(self.final) if self.final else None
            return {
                "ladder": list(self.rows.values()),
                "final": final,
                "deadline": self.status.deadline,
                "ladder_is_final": self.status.ladder_is_final,
            }
        if name == "ladder.csv":
            return [Row.__struct_fields__, *map(astuple, self.rows.values())]
        if name == "entrants":
            rows = self._rows_of_those_who_only_saved() | self.rows
            return [
                self._describe_for_the_host(each, rows[each]) for each in in_seeding_order(rows)
            ]
        return self._describe_entrant(entrant_in(query, self.seats))

    def _describe_entrant(self, member: str) -> dict[str, object] | None:
        if member not in self.rows:
            return None
        career = self.ladder.careers[member]
        recent = list(reversed(career.shown_notes()))
        return {
            **asdict(self.rows[member]),
            "late_moves": career.late_moves,
            "deaths": dict(career.deaths),
            "recent": recent,
            "final": self.final.bracket.fate_of(member) if self.final else None,
        }

    def _rows_of_those_who_only_saved(self) -> dict[str, Row]:
        return {
            person.id: Row(None, person.name, protected=True)
            for person in self.seats.roster
            if person.locker and not self.seats.is_removed(person.name)
        }

    def _describe_for_the_host(self, member: str, row: Row) -> dict[str, object]:
        entry = self.ladder.entry_of(member) if self.ladder.has_entry(member) else None
        return {
            **asdict(row),
            "address": self.seats.address_of(member),
            "eligible": member in self.eligible,
            "extension": write_time(self.deadlines.extensions.get(member, math.inf)),
            "error": entry.error if entry else "",
            "output": entry.output if entry else "",
        }

    def _describe_final(self, final: Final) -> dict[str, object]:
        bracket = final.bracket
        has_withdrawn = bracket.champion in bracket.withdrawn  # as both in the last duel may have
        waiting = [
            {
                "name": self._public_name(bracket, member),
                "seconds": None if self.status.paused else seconds,
            }
            for member, seconds in final.awaited.items()
        ]
        rounds = [[self._describe_duel(bracket, duel) for duel in each] for each in bracket.rounds]
        return {
            "rounds": rounds,
            "champion": _REMOVED if has_withdrawn else self._public_name(bracket, bracket.champion),
            "best_of": bracket.best_of,
            "paused": self.status.paused,
            "waiting": waiting,
        }

    def _describe_duel(self, bracket: Bracket, duel: Duel) -> dict[str, object]:
        return {
            "names": [self._public_name(bracket, member) for member in duel.sides],
            "wins": list(duel.wins),
            "winner": self._public_name(bracket, duel.winner),
            "given": list(duel.given),
            "forfeit": duel.forfeit,
        }

    def _public_name(self, bracket: Bracket, member: str | None) -> str | None:
        if member is None:
            return None
        name = bracket.name_of(member, self.seats.roster)
        return _REMOVED if self.seats.is_removed(name) else name


def entrant_in(query: Mapping[str, str], seats: Seats) -> str:
    """Return the member or the house bot that a query names."""
    name = query.get("name", "")[:_MAX_QUERY_LENGTH]
    person = seats.roster.named(name)
    return person.id if person else name
