"""What a snake can die of, and the words for it in every client."""

from typing import Literal

Cause = Literal["wall", "self", "snake", "head-on", "no-room", "hunger", "hazard"]

# Each follows a name, or "You".
CAUSE_WORDS: dict[Cause, str] = {
    "wall": "hit the wall",
    "self": "bit {their} own tail",
    "snake": "ran into another snake",
    "head-on": "crashed head-on",
    "no-room": "found no room on the board",
    "hunger": "went too long without food",
    "hazard": "ran out of health in a hazard",
}


def tell_death(name: str | None, cause: Cause) -> str:
    """Say how a snake died. With no name, say it to that snake's own player."""
    words = CAUSE_WORDS[cause]
    if name:
        return f"{name} {words.format(their='their')}"
    return f"You {words.format(their='your')}"
