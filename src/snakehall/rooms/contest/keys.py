"""Moving what is stored under a name's key, when its entrant is renamed."""

from typing import TypeVar

T = TypeVar("T")


def with_new_key(by_key: dict[str, T], old: str, new: str) -> dict[str, T]:
    """Return the same items in the same order, with one key changed if it is there."""
    return {new if key == old else key: item for key, item in by_key.items()}


def with_new_member(keys: set[str], old: str, new: str) -> set[str]:
    return {new if key == old else key for key in keys}
