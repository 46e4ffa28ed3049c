"""What a snake can die of, and the words for it in every client."""

from typing import Literal

Cause = Literal["wall", "self", "snake", "head-on", "no-room", "hunger"]

# Each follows a name, or "You".
CAUSE_WORDS: dict[Cause, str] = {
    "wall": "hit the wall",
    "self": "bit {their} own tail",
    "snake": "ran into another snake",
    "head-on": "crashed head-on",
    "no-room": "found no room on the board",
    "hunger": "went too long without food",
}


def tell_death(name: str | None, cause: Cause) -> str:
    """With no name, it is told to the one who died."""
    return f"{name or 'You'} {CAUSE_WORDS[cause].format(their='their' if name else 'your')}"
