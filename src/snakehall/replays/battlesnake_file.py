"""The file that Battlesnake's own engine writes with `-o`, read as a replay.

Its first line is the game. Then comes one whole request for each turn, and last the result.
"""

from collections.abc import Iterable, Iterator

import msgspec
from msgspec import Struct

from ..brains.battlesnake import Names, read_request
from ..games.snake.position import Position
from ..mistakes import MistakeError
from ..wording.quoting import quote
from .files import VERSION, Header, Line
from .state import State, state_of


class Vanished(Struct, frozen=True):
    """A snake has died. The file tells neither its last move nor the cause."""

    name: str


class Verdict(Struct, frozen=True):
    """How the game ended. A snake that played alone neither wins nor draws."""

    winner: str | None
    is_draw: bool


class _Ruleset(Struct):
    name: str


class _FirstLine(Struct):
    id: str
    ruleset: _Ruleset


class _LastLine(Struct, rename="camel"):
    winner_id: str
    is_draw: bool


def play_lines(lines: Iterable[Line]) -> Iterator[Header | State | Vanished | Verdict]:
    """Yield a header, each turn's state, and the verdict. Raise MistakeError at a wrong line."""
    reader = _Reader()
    number = 0
    for number, line in lines:
        try:
            messages = reader.read(line)
        except (ValueError, RecursionError) as error:
            raise MistakeError(
                f"line {number} is not part of a Battlesnake game ({error})"
            ) from None
        yield from messages
    if not reader.is_whole:
        raise MistakeError(f"it is cut short after line {number}, before the game's result")


class _Reader:
    """Reads each line in the light of the turn before it. A wrong one raises ValueError."""

    def __init__(self) -> None:
        self.is_whole = False
        self._game: _FirstLine | None = None
        self._position: Position | None = None
        self._names: Names = {}
        self._numbers: dict[str, int] = {}  # a snake's id in the replay, by its name

    def read(self, line: bytes) -> list[Header | State | Vanished | Verdict]:
        if self.is_whole:
            raise ValueError("it comes after the result")
        if self._game is None:
            self._game = msgspec.json.decode(line, type=_FirstLine)
            return []
        fields = msgspec.json.decode(line, type=dict)
        if "winnerId" in fields:
            return [self._read_verdict(msgspec.convert(fields, _LastLine))]

        before = self._position
        position, self._names = read_request(fields, self._names)
        self._position = position
        for name in position.living:
            self._numbers.setdefault(name, len(self._numbers))
        state = state_of(position, self._numbers)
        if before is None:
            title = f"Battlesnake, {self._game.ruleset.name}"
            return [Header(VERSION, self._game.id, "battlesnake", position.rules, title), state]
        _check_follows(position, before)
        dead = [Vanished(name) for name in before.living if name not in position.living]
        return [*dead, state]

    def _read_verdict(self, result: _LastLine) -> Verdict:
        if self._position is None:
            raise ValueError("the result comes before any turn")
        if result.winner_id and result.winner_id not in self._names:
            raise ValueError(f"the winner {quote(result.winner_id)} is not in the last turn")
        self.is_whole = True
        return Verdict(self._names.get(result.winner_id), result.is_draw)


def _check_follows(position: Position, before: Position) -> None:
    if position.tick != before.tick + 1:
        raise ValueError(f"turn {position.tick} comes after turn {before.tick}")
    if position.rules != before.rules:
        raise ValueError("its rules or its board's size are not those of the turn before")
