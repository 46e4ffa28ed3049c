"""Telling apart things that would have the same name, by a number after it."""

import itertools
from collections.abc import Callable, Iterable


def number_repeats(
    names: Iterable[str], key: Callable[[str], str] = str, from_one: bool = False
) -> list[str]:
    """Turn "a", "a" into "a", "a-2", or into "a-1", "a-2" with `from_one`.

    Two names are the same if they have the same `key`.
    """
    taken: dict[str, str] = {}
    for name in names:
        for number in itertools.count(1):
            numbered = f"{name}-{number}" if number > 1 or from_one else name
            if key(numbered) not in taken:
                taken[key(numbered)] = numbered
                break
    return list(taken.values())


def name_copies(name: str, count: int) -> list[str]:
    """Name `count` copies of "a": "a-1", "a-2" and so on. A single one stays "a"."""
    return number_repeats([name] * count, from_one=count > 1)
