"""Snake's line in the table of kinds."""

from ...games.snake.board import Heading
from ...games.snake.rules import PRESETS
from ...replays.deltas import Delta
from ...replays.state import Crown, Death, Restart, State
from ...results import Result
from ..kind import Kind
from .checkpoint import SnakeCheckpoint
from .frames import Leaderboard, SnakeFrame
from .messages import (
    Died,
    Draw,
    DroppedOut,
    Finished,
    GameOver,
    GameStart,
    Respawn,
    SnakeOptions,
    Turn,
)
from .orders import AddBot, Pause, RemoveBot, Resume, SetSpeed, StartRound, Step, StopRound
from .room import SnakeRoom

SNAKE = Kind(
    presets=PRESETS,
    room=SnakeRoom,
    checkpoint=SnakeCheckpoint,
    frame=SnakeFrame,
    moves=(Turn(Heading.UP), Respawn()),
    sent=(
        State,
        Delta,
        Crown,
        Death,
        Restart,
        Result,
        Leaderboard,
        GameStart,
        GameOver,
        DroppedOut,
        Draw,
    ),
    internal=(SnakeOptions, Died, Finished),
    orders={
        ("POST", "rounds"): StartRound(),
        ("DELETE", "rounds"): StopRound(),
        ("POST", "pause"): Pause(),
        ("POST", "resume"): Resume(),
        ("POST", "step"): Step(),
        ("POST", "speed"): SetSpeed(),
        ("POST", "bots"): AddBot(),
        ("DELETE", "bots/{name}"): RemoveBot(),
    },
    default_rooms=("main", "race", "arena", "survival"),
    internal_views=("leaderboard",),
    pages={"play": "play", "watch": "watch"},
    admin_script="snake/admin.js",
)
