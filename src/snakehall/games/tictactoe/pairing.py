"""Who waits, who plays whom, and the state of each match. Players are known by id."""

from .board import EMPTY, FREE, Line, Mark, play, whose_turn, winning_line


class Match:
    """Two players, `x` and `o`, who play one game after another for as long as both want to."""

    __slots__ = ("board", "id", "line", "o", "rematch", "turn", "winner", "x")

    def __init__(self, id: int, x: int, o: int) -> None:
        self.id = id
        self.x = x
        self.o = o
        self._begin_game()

    def _begin_game(self) -> None:
        self.board = EMPTY
        self.turn: Mark | None = "x"  # None once the game is over
        self.winner: Mark | None = None
        self.line: Line | None = None
        self.rematch: set[int] = set()  # the players who have asked for another game

    @property
    def mover(self) -> int | None:
        """The player whose turn it is, or None once the game is over."""
        if self.turn is None:
            return None
        return self.x if self.turn == "x" else self.o

    def mark(self, player: int) -> Mark:
        return "x" if player == self.x else "o"

    def opponent(self, player: int) -> int:
        return self.o if player == self.x else self.x

    def click(self, cell: int) -> None:
        self.set_board(play(self.board, cell))

    def set_board(self, board: str) -> None:
        """Take this board, and work out from it who has won or who moves next."""
        self.board = board
        self.line = winning_line(board)
        next_mark = whose_turn(board)
        if self.line:
            self.winner = "o" if next_mark == "x" else "x"
            self.turn = None
        else:
            self.winner = None
            self.turn = next_mark if FREE in board else None

    def forfeit(self, player: int) -> None:
        self.turn = None
        self.winner = self.mark(self.opponent(player))

    def ask_again(self, player: int) -> None:
        """Note that a player wants a rematch. It begins once both do."""
        self.rematch.add(player)
        if self.opponent(player) in self.rematch:
            self._begin_game()


class Pairing:
    """Players are paired as they arrive, so the queue never holds more than one."""

    def __init__(self) -> None:
        self.waiting: int | None = None
        self.matches: dict[int, Match] = {}  # by match id, oldest first
        self.match_of: dict[int, Match] = {}  # by player
        self.made = 0  # how many matches there have ever been

    def enter(self, player: int) -> Match | None:
        """Return the player's new match, or None if they must wait for an opponent."""
        if self.waiting is None or self.waiting == player:
            self.waiting = player
            return None
        self.made += 1
        match = Match(self.made, x=self.waiting, o=player)
        self.waiting = None
        self.add(match)
        return match

    def add(self, match: Match) -> None:
        self.matches[match.id] = match
        self.match_of[match.x] = match
        self.match_of[match.o] = match

    def leave(self, player: int) -> Match | None:
        """Take a player out of the queue or their match. Return the match that this ends."""
        if self.waiting == player:
            self.waiting = None
        match = self.match_of.get(player)
        if match:
            del self.matches[match.id]
            del self.match_of[match.x]
            del self.match_of[match.o]
        return match
