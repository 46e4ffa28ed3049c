"""A locker holds one pupil's code: its newest version, and some earlier ones.

A locker has a random id, which only its pupil's membership of that room holds. So it follows her
through a change of name, and a name that has been freed leads its next owner to nothing.

Every locker has a share of its own, and a room's members have a fixed number of them. So nothing
that others save can push out a pupil's work or stop her from saving.
"""

import math
from bisect import bisect_left
from itertools import pairwise
from typing import NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

MAX_CODE_BYTES = 200_000
MAX_VERSIONS = 30
_MAX_LOCKER_BYTES = 2 * MAX_CODE_BYTES
_NEVER_THINNED = 10  # how many of the newest versions

# Typing is folded into one version for this long, unless it takes out more than a little at once.
_FOLDED_FOR_S = 180
_MOST_FOLDED_CHARACTERS = 100


class Version(Struct, frozen=True, omit_defaults=True):
    number: int
    began_at: float  # when the first of the saves that are folded into it was made
    saved_at: float
    code: str
    # It is shorter than the one before, which is kept in case she goes on deleting.
    is_cut_short: bool = False
    is_pinned: bool = False  # it was her newest when a deadline passed, so it always stays


class Label(Struct, frozen=True):
    """What the host's list says of a locker. It is stored apart, so that listing reads no code."""

    name: str  # its owner's, when it was last saved or was freed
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


def newest_by(versions: list[Version], deadline: float) -> Version | None:
    """Return what had been saved when a deadline passed."""
    return next((each for each in reversed(versions) if each.saved_at <= deadline), None)


def add_version(
    versions: list[Version], code: str, is_edit: bool, now: float, deadline: float = math.inf
) -> list[Version]:
    """Return the versions with new code at the end. An edit is made from the newest of them."""
    if not versions:
        return [Version(1, now, now, code)]
    if now > deadline:
        in_time = newest_by(versions, deadline)
        versions = [replace(each, is_pinned=True) if each is in_time else each for each in versions]
    new = Version(versions[-1].number + 1, now, now, code)
    added = _fold(versions, new) if is_edit else [*versions, new]
    while True:
        loose = [version for version in added if not version.is_pinned]
        if len(loose) <= MAX_VERSIONS and _size_of(loose) <= _MAX_LOCKER_BYTES:
            return added
        added.remove(_least_missed(loose))


def _fold(versions: list[Version], new: Version) -> list[Version]:
    """Put an edit in the place of the latest versions that nobody would miss.

    No version is replaced by a shorter one, unless the version before it has all of it. So however
    slowly code is deleted, it stays whole in the version from before the deleting began.
    """
    kept = list(versions)
    while kept and not kept[-1].is_pinned and new.saved_at - kept[-1].began_at < _FOLDED_FOR_S:
        last = kept[-1]
        if _lives_on_in(last.code, new.code):
            new = replace(new, began_at=kept.pop().began_at)
            if not last.is_cut_short:
                break
        elif last.is_cut_short and len(kept) > 1 and not _taken_out(last.code, kept[-2].code):
            kept.pop()
        else:
            return [*kept, replace(new, is_cut_short=len(new.code) < len(last.code))]
    return [*kept, new]


def _lives_on_in(old: str, new: str) -> bool:
    most_taken_out = min(len(old) // 3, _MOST_FOLDED_CHARACTERS)
    return len(new) >= len(old) and _taken_out(old, new) <= most_taken_out


def _taken_out(old: str, new: str) -> int:
    """Count the old characters between what the two start with and what they end with."""
    start = _shared_start(old, new)
    end = _shared_start(old[start:][::-1], new[start:][::-1])
    return len(old) - start - end


def _shared_start(one: str, other: str) -> int:
    lengths = range(1, len(one) + 1)
    return bisect_left(lengths, True, key=lambda length: not other.startswith(one[:length]))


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
