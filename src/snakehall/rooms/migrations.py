"""Bringing a checkpoint from each earlier version to the next. These work on plain values."""

import hashlib
from typing import Any

from msgspec import Struct

from ..names import name_key

_Body = dict[str, Any]


class OldOwner(Struct, frozen=True):
    """Whoever had a name in a checkpoint of version 3."""

    id: str
    name: str
    lock: bytes | None = None  # of a secret that was hashed with this name
    locker: str = ""
    address: str = ""
    won: int = 0


def _from_version_1(body: _Body) -> _Body:
    """Migrate from version 1, which was one flat map in which each seat held its snake."""
    seats = body.get("seats", [])
    snakes = {seat["id"]: seat["snake"] for seat in seats if seat["snake"]}
    return {
        "game": body["type"],
        "generation": 0,
        "seats": [seat | {"won": seat["crowns"]} for seat in seats],
        "guests": body["guests"],
        "play": body | {"snakes": snakes},
    }


def _from_version_2(body: _Body) -> _Body:
    """Migrate from version 2, whose ladder had another scale, and gave a rank after ten games.

    A row keeps its figures until its entrant next plays, and is then rated afresh.
    """
    if body["game"] != "contest":
        return body
    for career in body["play"]["ladder"]["careers"].values():
        shown = career["shown"]
        shown |= {"games": career["games"], "wins": career["wins"]}
        career["is_ranked"] = shown["games"] >= 10
    return body


def _from_version_3(body: _Body) -> _Body:
    """Migrate from version 3, which knew everyone by name, and kept a lock for each name."""
    owners = _Owners()
    play = body["play"]
    house_names = _house_names(body)
    seats = []
    for seat in _without_twins(body["seats"]):
        if seat["name"] in house_names and not seat["lock"]:
            seats.append(seat | {"member": seat["name"], "is_a_members": False})
        else:
            seats.append(owners.enrol(seat))
    absent = [owners.enrol(seat) for seat in body.get("kept", []) if not owners.has(seat["name"])]

    if body["game"] == "contest":
        absent += _give_careers_to_owners(play["ladder"], owners)
        if play["bracket"]:
            _give_places_to_owners(play["bracket"], owners)
    elif play.get("round"):
        _give_tallies_to_owners(play["round"], owners)
    return body | {"seats": seats, "absent": absent, "old_owners": owners.all()}


MIGRATIONS = (_from_version_1, _from_version_2, _from_version_3)


class _Owners:
    """Gives each name an id, which is the same however often a checkpoint is migrated."""

    def __init__(self) -> None:
        self._by_id: dict[str, _Body] = {}

    def all(self) -> list[_Body]:
        return list(self._by_id.values())

    def has(self, name: str) -> bool:
        return _id_of(name) in self._by_id

    def enrol(self, seat: _Body) -> _Body:
        """Make a seat's name an owner, unless it is one. Return the seat under her id."""
        id = _id_of(seat["name"])
        self._by_id.setdefault(id, seat | {"id": id})
        return {"id": 0, **seat, "member": id}


def _id_of(name: str) -> str:
    return hashlib.sha256(name_key(name).encode()).hexdigest()[:16]


def _house_names(body: _Body) -> set[str]:
    """Return the names of the seats that belong to house bots."""
    play = body["play"]
    names = {f"{kind}-bot-{number}" for number, kind in play.get("bots", {}).items()}
    ids = {match["o"] for match in play.get("matches", []) if match["bot"]}
    return names | {seat["name"] for seat in body["seats"] if seat["id"] in ids}


def _without_twins(seats: list[_Body]) -> list[_Body]:
    """Of names that differ only invisibly, as the first release allowed, keep the most crowned."""
    by_key: dict[str, _Body] = {}
    for seat in seats:
        key = name_key(seat["name"])
        if key not in by_key or seat["crowns"] > by_key[key]["crowns"]:
            by_key[key] = seat
    return list(by_key.values())


def _give_careers_to_owners(ladder: _Body, owners: _Owners) -> list[_Body]:
    """Return a seat for each name that has played, and has no owner yet."""
    careers = {}
    absent = []
    for career in ladder["careers"].values():
        name = career["shown"]["name"]
        if career["shown"]["bot"]:
            careers[name] = career
            continue
        if not owners.has(name) and career["games"]:
            absent.append(owners.enrol({"name": name}))
        if owners.has(name):
            careers[_id_of(name)] = career
            for note in career["recent"]:
                note["played_as"] = name
    ladder["careers"] = careers
    return absent


def _give_places_to_owners(bracket: _Body, owners: _Owners) -> None:
    withdrawn = bracket.get("withdrawn", [])
    ids: dict[str | None, str | None] = {None: None}
    bracket["departed"] = {}
    for name in bracket["seeds"]:
        if owners.has(name) and name not in withdrawn:
            ids[name] = _id_of(name)
        else:
            ids[name] = f"departed-{_id_of(name)}"
            bracket["departed"][ids[name]] = name
    bracket["seeds"] = [ids[name] for name in bracket["seeds"]]
    bracket["withdrawn"] = [ids[name] for name in withdrawn]
    for duels in bracket["rounds"]:
        for duel in duels:
            duel["sides"] = [ids[name] for name in duel["names"]]
            duel["winner"] = ids[duel["winner"]]


def _give_tallies_to_owners(round: _Body, owners: _Owners) -> None:
    tallies: _Body = {}
    for score in round["tallies"].values():
        member = score["name"] if score["bot"] else owners.enrol(score)["member"]
        tallies.setdefault(member, score)
    round["tallies"] = tallies
