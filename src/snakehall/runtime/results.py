"""Stored results, as they are exported: under the members' present names."""

from collections.abc import Mapping

import msgspec
from msgspec.structs import replace

from ..storage.store import Record

_decode = msgspec.json.Decoder(Record).decode


def as_exported(stored: list[bytes], names: Mapping[tuple[str, str], str]) -> list[bytes]:
    """Return the records as JSON, without ids. `names` go by room and by id."""
    exported = []
    later_ids: set[str] = set()
    for record in map(_decode, reversed(stored)):
        if not record.is_provisional or record.id not in later_ids:
            exported.append(msgspec.json.encode(_with_present_names(record, names)))
        later_ids.add(record.id)
    return exported[::-1]


def _with_present_names(record: Record, names: Mapping[tuple[str, str], str]) -> Record:
    standings = list(record.standings)
    for place, id in enumerate(record.members):
        if name := names.get((record.room, id)):
            standings[place] = replace(standings[place], name=name)
    return replace(record, standings=tuple(standings), members=(), is_provisional=False)
