"""Showing a replay under its members' present names.

A replay holds the names that were played under. Its headers have a *cast*, which says whose they
are. Nothing that is stored changes when someone is renamed: her name is put in as a replay is read.
"""

import re
from collections.abc import AsyncIterator, Callable, Collection, Iterator, Mapping
from typing import Any

import msgspec
from msgspec import Struct

from ..names import name_key

_HEADER = re.compile(rb'^(\{"type":"replay".*\n)', re.MULTILINE)
_JSON_STRING = re.compile(rb'"(?:[^"\\]|\\.)*"')
# Wherever a replay names snakes: a key, and then one string or several.
_NAMES = re.compile(rb'(?P<key>"name":|"winners":\[)(?P<names>(?:%s,?)+)' % _JSON_STRING.pattern)


class _Role(Struct):
    name: str
    id: str


class Header(Struct):
    """As much of a replay's header as is needed to list it, and to find its members."""

    room: str
    title: str = ""
    cast: list[_Role] = []


def headers_in(lines: bytes) -> Iterator[Header]:
    for line in _HEADER.findall(lines):
        yield msgspec.json.decode(line, type=Header)


class Recasting:
    """Rewrites one replay, a run of lines at a time."""

    def __init__(self, present: Mapping[str, str], removed: Collection[str]) -> None:
        """`present` has each member's name, by id. `removed` has the keys of the removed names."""
        self._present = present
        self._stand_ins = {key: f"(removed {n})" for n, key in enumerate(sorted(removed), 1)}
        self._ids: dict[str, str] = {}  # of the present cast, by the name that is played under
        self._shown: dict[tuple[str, str], str] = {}  # by id or, for anyone else, by name
        self._taken: set[str] = set()

    async def rewrite(self, runs: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
        async for lines in runs:
            # Splitting leaves the headers at the odd places.
            parts = _HEADER.split(lines)
            yield b"".join(
                self._rewrite_header(part) if place % 2 else _replace_names(part, self._show)
                for place, part in enumerate(parts)
            )

    def _rewrite_header(self, line: bytes) -> bytes:
        """Take in a header's cast. The new one says what each was `played_as`, for old links."""
        header: dict[str, Any] = msgspec.json.decode(line)
        cast = header.get("cast", [])
        self._ids = {role["name"]: role["id"] for role in cast}
        for role in cast:
            played_as = role["name"]
            role["name"] = self._show(played_as)
            if name_key(played_as) not in self._stand_ins:
                role["played_as"] = played_as
        return msgspec.json.encode(header) + b"\n" if cast else line

    def _show(self, played_as: str) -> str:
        id = self._ids.get(played_as, "")
        who = (id, "" if id else played_as)
        if who not in self._shown:
            name = self._present.get(id, played_as)
            self._shown[who] = self._told_apart(self._stand_ins.get(name_key(name), name))
        return self._shown[who]

    def _told_apart(self, name: str) -> str:
        """Number a name that someone else in the replay has already, so that no two are alike."""
        shown = name
        number = 1
        while shown in self._taken:
            number += 1
            shown = f"{name} ({number})"
        self._taken.add(shown)
        return shown


def _replace_names(lines: bytes, show: Callable[[str], str]) -> bytes:
    def replace_one(found: re.Match[bytes]) -> bytes:
        return msgspec.json.encode(show(msgspec.json.decode(found[0])))

    def replace_all(found: re.Match[bytes]) -> bytes:
        return found["key"] + _JSON_STRING.sub(replace_one, found["names"])

    return _NAMES.sub(replace_all, lines)
