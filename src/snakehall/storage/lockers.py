"""A locker holds one pupil's code: its newest version, and some earlier ones.

A locker has a random id, which only its pupil's membership of that room holds. So it follows her
through a change of name, and a name that has been freed leads its next owner to nothing.

Every locker has a share of its own, and a room's members have a fixed number of them. So nothing
that others save can push out a pupil's work or stop her from saving.
"""

from itertools import pairwise
from typing import NamedTuple

import msgspec
from msgspec import Struct

MAX_CODE_BYTES = 200_000
MAX_VERSIONS = 30
_MAX_LOCKER_BYTES = 2 * MAX_CODE_BYTES
_NEVER_THINNED = 10  # how many of the newest versions

# Typing is folded into one version for this long, unless it changes more than a few lines at once.
_FOLDED_FOR_S = 180
_MOST_FOLDED_LINES = 3


class Version(Struct, frozen=True):
    number: int
    began_at: float  # when the first of the saves that are folded into it was made
    saved_at: float
    code: str


class Label(Struct, frozen=True):
    """What the host's list says of a locker. It is stored apart, so that listing reads no code."""

    name: str  # its owner's, when it was last saved
    saved_at: float
    lines: int


class PackedLocker(NamedTuple):
    label: bytes
    versions: bytes


def pack(name: str, versions: list[Version]) -> PackedLocker:
    newest = versions[-1]
    label = Label(name, newest.saved_at, len(newest.code.splitlines()))
    return PackedLocker(msgspec.msgpack.encode(label), msgspec.msgpack.encode(versions))


def unpack_label(data: bytes) -> Label:
    return msgspec.msgpack.decode(data, type=Label)


def unpack_versions(data: bytes | None) -> list[Version]:
    """Return a locker's versions, oldest first. One that does not exist has none."""
    return msgspec.msgpack.decode(data, type=list[Version]) if data else []


def add_version(versions: list[Version], code: str, is_edit: bool, now: float) -> list[Version]:
    """Return the versions with new code at the end. An edit is made from the newest of them."""
    if not versions:
        return [Version(1, now, now, code)]
    newest = versions[-1]
    if is_edit and _may_fold(newest, code, now):
        added = [*versions[:-1], Version(newest.number + 1, newest.began_at, now, code)]
    else:
        added = [*versions, Version(newest.number + 1, now, now, code)]
    while len(added) > MAX_VERSIONS or _size_of(added) > _MAX_LOCKER_BYTES:
        added.remove(_least_missed(added))
    return added


def _may_fold(newest: Version, code: str, now: float) -> bool:
    lost_lines = set(newest.code.splitlines()) - set(code.splitlines())
    return now - newest.began_at < _FOLDED_FOR_S and len(lost_lines) <= _MOST_FOLDED_LINES


def _size_of(versions: list[Version]) -> int:
    return sum(len(version.code.encode()) for version in versions)


def _least_missed(versions: list[Version]) -> Version:
    """Choose the old version that was replaced soonest, so that each lesson's last one stays."""
    lifetimes = [
        (later.began_at - version.saved_at, version.number, version)
        for version, later in pairwise(versions)
    ]
    _, _, version = min(lifetimes[:-_NEVER_THINNED] or lifetimes[:1])
    return version
