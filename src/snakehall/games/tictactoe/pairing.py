"""Who waits, who plays whom, and the state of each match. Players are known by id."""

from .board import EMPTY, Line, Mark, play, whose_turn, winning_line


class Match:
    __slots__ = ("board", "id", "line", "o", "rematch", "turn", "winner", "x")

    def __init__(self, id: int, x: int, o: int) -> None:
        self.id = id
        self.x = x
        self.o = o
        self._begin()

    def _begin(self) -> None:
        self.board = EMPTY
        self.turn: Mark | None = "x"  # None once the game is over
        self.winner: Mark | None = None
        self.line: Line | None = None
        self.rematch: set[int] = set()

    @property
    def mover(self) -> int | None:
        return None if self.turn is None else self.x if self.turn == "x" else self.o

    def mark(self, player: int) -> Mark:
        return "x" if player == self.x else "o"

    def opponent(self, player: int) -> int:
        return self.o if player == self.x else self.x

    def click(self, cell: int) -> None:
        self.set_board(play(self.board, cell))

    def set_board(self, board: str) -> None:
        self.board, self.line, turn = board, winning_line(board), whose_turn(board)
        self.winner = ("o" if turn == "x" else "x") if self.line else None
        self.turn = None if self.line or "." not in board else turn

    def forfeit(self, player: int) -> None:
        self.turn, self.winner = None, self.mark(self.opponent(player))

    def ask_again(self, player: int) -> None:
        self.rematch.add(player)
        if len(self.rematch) == 2:
            self._begin()


class Pairing:
    """Players are paired as they arrive, so the queue never holds more than one."""

    def __init__(self) -> None:
        self.waiting: int | None = None
        self.matches: dict[int, Match] = {}  # by match id, oldest first
        self.match_of: dict[int, Match] = {}  # by player
        self.made = 0

    def enter(self, player: int) -> Match | None:
        if self.waiting is None or self.waiting == player:
            self.waiting = player
            return None
        self.made += 1
        match, self.waiting = Match(self.made, x=self.waiting, o=player), None
        self.add(match)
        return match

    def add(self, match: Match) -> None:
        self.matches[match.id] = self.match_of[match.x] = self.match_of[match.o] = match

    def leave(self, player: int) -> Match | None:
        """Returns the match that this ends."""
        if self.waiting == player:
            self.waiting = None
        if match := self.match_of.get(player):
            del self.matches[match.id], self.match_of[match.x], self.match_of[match.o]
        return match
