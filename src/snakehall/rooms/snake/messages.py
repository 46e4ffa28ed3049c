"""What passes between a snake room and its players."""

from typing import ClassVar, Literal

from msgspec import Struct

from ...games.snake.board import Heading
from ...games.snake.causes import Cause
from ...messages import Message
from ..commands import JoinOptions, Move


class SnakeOptions(Struct, JoinOptions, frozen=True, tag=True):
    heading: Heading | None = None  # for clients that assume one
    respawn: Literal["on-request", "on-turn", "automatic"] = "on-request"


class Turn(Struct, Move, frozen=True, tag="turn"):
    direction: Heading
    queued: bool = False
    tick: int | None = None  # of the state that it answers


class Respawn(Struct, Move, frozen=True, tag="respawn"):
    """Get a new snake after a death."""

    is_an_answer: ClassVar[bool] = False


class Died(Struct, Message, frozen=True, tag="died"):
    cause: Cause | None  # the older protocols give none


class Finished(Struct, Message, frozen=True, tag="finished"):
    """The room is about to restart."""

    won: bool


class DroppedOut(Struct, Message, frozen=True, tag="dropped_out"):
    """Someone has lost a game that the last snake wins, by leaving it or losing the connection."""

    name: str


class Draw(Struct, frozen=True, tag="draw"):
    """A game that the last snake wins has ended, and nobody has won it."""


BattleNews = DroppedOut | Draw  # everyone is told these, but replays do not hold them


class GameStart(Struct, Message, frozen=True, tag="game_start"):
    """You are in this game. Its first state follows, or its present one if you have come back."""

    id: str
    names: tuple[str, ...]
    move_ms: int
    first_tick: int = 0  # a brain's `tick` counts from here


class GameOver(Struct, Message, frozen=True, omit_defaults=True, tag="game_over"):
    """It is over for you: you have died, or it has ended."""

    id: str
    rank: int
    sitting_out: bool = False  # you sent no turn in it, so a contest does not count it

    def finds_player_silent(self) -> bool:
        return self.sitting_out
