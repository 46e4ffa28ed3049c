"""The contest's line in the table of kinds."""

from ...games.snake.board import Heading
from ...replays.state import Death, State
from ..kind import Kind
from ..snake.messages import GameOver, GameStart, Respawn, Turn
from ..snake.orders import Pause, Resume, SetSpeed
from .checkpoint import ContestCheckpoint
from .ladder import LADDER_REPLAYS
from .messages import (
    ContestFrame,
    NewClass,
    RemoveEntrant,
    ResetLadder,
    SetDeadline,
    SetEntries,
    StartFinal,
    StopFinal,
)
from .plan import SLOW_BOTS
from .room import ContestRoom
from .rules import CONTEST_PRESETS, prepare_table

CONTEST = Kind(
    presets=CONTEST_PRESETS,
    prepare_table=prepare_table,
    room=ContestRoom,
    checkpoint=ContestCheckpoint,
    frame=ContestFrame,
    moves=(Turn(Heading.UP), Respawn()),
    sent=(State, Death, GameStart, GameOver),
    orders={
        ("POST", "final"): StartFinal(),
        ("DELETE", "final"): StopFinal(),
        ("POST", "entries"): SetEntries(),
        ("POST", "deadline"): SetDeadline(),
        ("POST", "entrants/remove"): RemoveEntrant(),
        ("DELETE", "ladder"): ResetLadder(),
        ("POST", "new-class"): NewClass(),
        ("POST", "pause"): Pause(),
        ("POST", "resume"): Resume(),
        ("POST", "speed"): SetSpeed(),
    },
    default_rooms=("contest",),
    pages={"play": "contest", "watch": "contest-watch"},
    admin_script="contest/admin.js",
    players_watch=False,
    flag="contest",
    implied_presets=("royale", "constrictor"),  # a contest may be called "arena" and play battle
    bots=("careful", "greedy", "random"),
    slow_bots=SLOW_BOTS,
    views=("contest", "ladder.csv", "entrant"),
    host_views=("entrants",),
    native_only=True,
    has_lockers=True,
    passing_replays=LADDER_REPLAYS,
)
