"""The code that every pupil can see, for telling a copy from what they were all given."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from ..brains import house_bots
from ..editor import files
from ..tournament.copies import K, Likeness, find_copies
from .challenges import challenges


@cache
def known_code() -> dict[str, str]:
    """Return each house bot and example, and the solution of each duel, by its title."""
    folder = Path(house_bots.__file__).parent
    known = {
        f"the house bot {name}": (folder / f"{name}.py").read_text("utf-8")
        for name in house_bots.HOUSE_BOTS
    }
    known |= {f"the example {title}": code for title, code in files.examples().items()}
    duels = (each for each in challenges().values() if each.task.against)
    return known | {f"the solution of {each.title}": each.solution for each in duels}


def find_class_copies(works: Mapping[K, str]) -> dict[K, Likeness[K]]:
    """Whoever follows a challenge's hints writes its solution, so those count as given too."""
    given = [files.starter()]
    for each in challenges().values():
        given += [each.solution, *re.findall(r"(?s)```python\n(.*?)```", each.python)]
    return find_copies(works, known_code(), given)
