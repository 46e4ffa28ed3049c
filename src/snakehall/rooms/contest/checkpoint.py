"""A contest, as it is saved. Games in progress are not: they start again."""

from msgspec import Struct, field

from .bracket import Bracket
from .deadlines import Deadlines
from .ladder import Ladder


class ContestCheckpoint(Struct, frozen=True):
    tick: int
    ladder: Ladder
    bracket: Bracket | None
    entries_open: bool
    paused: bool
    configured_tick_ms: int
    tick_ms: int  # as the host has set it
    shown_replays: list[str] = []  # those that are kept only because someone may be looking
    # A contest that is made again keeps its ladder only if it plays the same game.
    generation: int = 0
    game_played: str = ""
    think_ms: int = 0  # with `game_played`, this is what the entries were rated under
    deadlines: Deadlines = field(default_factory=Deadlines)
    has_had_a_new_class: bool = False
