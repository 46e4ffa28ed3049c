"""What plays a snake, whatever it is made of. The kinds are in the package `players`."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, Self

from ..brains.directions import Direction
from ..brains.game import Game
from ..games.snake.position import Position

if TYPE_CHECKING:  # the sandbox's guest has this file, but has no results
    from .result import Finish

KEPT_OUTPUT = 2000  # characters
_MOST_FAULTS = 20  # different ones

Moves = Mapping[str, Direction | None]  # by name; None goes straight on
Report = Callable[[str], None]


class Moment(NamedTuple):
    """A position, and its place in a game. In a room that has no games, a life is a game."""

    game: Game
    game_id: str
    turn: int
    over: bool = False  # this is the last that the player sees of that game
    finish: "Finish | None" = None  # how a match has gone for it, once that is over


@dataclass
class Conduct:
    """How a player has behaved."""

    faults: Counter[str] = field(default_factory=Counter)  # in words for its author
    slowest_ms: float = 0
    answers: int = 0  # that came in time, with no fault
    steers: int = 0  # those of them that had a move
    was_late: bool = False  # a move of its was dropped for taking too long
    output: str = ""  # the end of what it has printed

    def note_fault(self, text: str, times: int = 1) -> None:
        if text in self.faults or len(self.faults) < _MOST_FAULTS:
            self.faults[text] += times

    def note_answer(self, move: Direction | None) -> None:
        self.answers += 1
        if move:
            self.steers += 1

    def note_time(self, took_ms: float) -> None:
        self.slowest_ms = max(self.slowest_ms, took_ms)

    def note_output(self, text: str) -> None:
        self.output = (self.output + text)[-KEPT_OUTPUT:]

    def take_output(self) -> str:
        text = self.output
        self.output = ""
        return text


class Player:
    """A player starts, is asked and answers once for each tick, and closes.

    Asking and answering are apart so that several players can think at once. Each measures its
    own time and keeps its own faults, in `conduct`. Whatever goes wrong, it answers None.
    """

    def __init__(self, on_fault: Report | None = None) -> None:
        self.conduct = Conduct()
        self._on_fault = on_fault

    def start(self) -> bool:
        """Get ready to play. If that fails, note why as a fault and return False.

        Only a player whose author is waiting to mend it raises MistakeError instead.
        """
        return True

    def ask(self, moment: Moment) -> None:
        """Begin to think, and return without waiting."""
        raise NotImplementedError

    def answer(self) -> Direction | None:
        """Wait for the move that was asked for. None goes straight on."""
        raise NotImplementedError

    def finish(self, moment: Moment) -> None:
        """Hear that a game is over. Another may follow."""

    def close(self) -> None:
        """Let go of whatever it holds. It is not asked again."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _fault(self, text: str) -> None:
        self.conduct.note_fault(text)
        if self._on_fault:
            self._on_fault(text)


def gather_moves(
    players: Mapping[str, Player], position: Position, game_id: str = "", turn: int = 0
) -> Moves:
    """Ask every player whose snake is alive, and only then wait for their answers."""
    moves: dict[str, Direction | None] = {}
    for name, player in players.items():
        if name in position.living:
            player.ask(Moment(Game(position, name), game_id, turn))
            moves[name] = None
    for name in moves:
        moves[name] = players[name].answer()
    return moves
