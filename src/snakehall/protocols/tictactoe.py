"""Tic-tac-toe as lines of text over TCP. See docs/protocols/tictactoe.md."""

from collections.abc import Iterable, Iterator
from functools import cache

from msgspec.structs import replace

from ..games.tictactoe.board import EMPTY, Mark, winning_line
from ..rooms.commands import Action, Join
from ..rooms.notices import Joined, Refusal, refusal
from ..rooms.tictactoe.messages import Again, Click, MatchState, OpponentLeft, Waiting
from ..wording.quoting import quote
from .wire import (
    ClientSide,
    Data,
    Encoder,
    Inbound,
    Outbound,
    Ping,
    Pong,
    Private,
    Said,
    ServerSide,
    Wire,
)

_CELLS = len(EMPTY)
_TO_DIGITS = str.maketrans(".xo", "012")
_FROM_DIGITS = str.maketrans("012", ".xo")
_MEANINGS: dict[bytes, Inbound] = {
    b"": None,
    b"pong": None,
    b"ping": Ping(),
    b"again": Again(),
    **{b"click:%d" % cell: Click(cell) for cell in range(_CELLS)},
}


def _meaning(line: bytes) -> Inbound:
    word = line.strip().lower()
    if word in _MEANINGS:
        return _MEANINGS[word]
    came = quote(line.decode(errors="replace").strip())
    return refusal("malformed", f"{came} is not a command. Send click:0 to click:8, again or ping.")


def _explain_ignored(data: Data) -> Iterator[str]:
    assert isinstance(data, bytes)
    *lines, _ = data.split(b"\n")
    if not all(line.strip() for line in lines):
        yield "The server ignores an empty line."


class TicTacToeServer(ServerSide):
    encoder = Encoder()  # nothing is broadcast
    _unread = b""
    _match: MatchState | None = None  # as the client last heard of it

    def on_connect(self) -> Iterable[Action]:
        return [Join(anonymous=True)]

    def receive(self, data: Data) -> Iterator[Inbound]:
        assert isinstance(data, bytes)
        *lines, self._unread = (self._unread + data).split(b"\n")
        for line in lines:
            if len(line) > self.max_bytes:
                self._unread = line  # It is refused below, as an unfinished one would be.
                break
            yield _meaning(line)
        if len(self._unread) > self.max_bytes:
            hint = f"A line ran past {self.max_bytes} bytes. End each with LF, as in click:4\\n."
            yield refusal("too_big", hint)

    def explain_unread(self) -> str | None:
        if not self._unread.strip():
            return None  # Spaces before the next line do no harm.
        problem = "The line has no newline at its end, so the server would wait for more."
        if self._unread.endswith(b"\\n"):
            return f"{problem} A backslash and an n are two characters here: press Enter instead."
        meaning = _meaning(self._unread)
        if isinstance(meaning, Refusal):
            return f"{problem} Also, {meaning.hint}"
        return f"{problem} End each line with LF, which most languages write as \\n."

    def send(self, message: Private) -> bytes | None:
        match message:
            case MatchState():
                before = self._match
                self._match = message
                return _describe_change(before, message).encode()
            case Pong():
                return b"pong\n"
            case Refusal(hint=hint):
                return f"hint: {hint}\n".encode()
            case _ if self._ends_match(message):
                return b"opponent-disconnected\n"
        return None

    def closes_after(self, message: Private) -> bool:
        if isinstance(message, MatchState):
            return False
        return self._ends_match(message) or super().closes_after(message)

    def _ends_match(self, message: Private) -> bool:
        # A paired player joins again only when the room has lost its matches.
        return self._match is not None and isinstance(message, OpponentLeft | Joined)


@cache
def _in_digits(board: str) -> str:
    return board.translate(_TO_DIGITS)


def _describe_change(before: MatchState | None, match: MatchState) -> str:
    """Return the two lines that tell a player what has happened, and what comes next."""
    if before is None:
        news = f"match-found:{match.you}"
    elif before.board != match.board:
        news = f"board:{_in_digits(match.board)}"
    else:
        return ""  # One player has asked for a rematch.

    if match.turn:
        prospect = "your-turn" if match.turn == match.you else "their-turn"
    elif match.line:
        outcome = "winner" if match.winner == match.you else "loser"
        cells = "".join(map(str, match.line))
        prospect = f"{outcome}:{cells}"
    else:
        prospect = "tie"
    return f"{news}\n{prospect}\n"


class TicTacToeClient(ClientSide):
    def __init__(self) -> None:
        self._unread = b""
        self._said_waiting = False
        self._match = MatchState(id=0, x="X", o="O", board=EMPTY, turn=None)

    def send(self, message: Said) -> bytes | None:
        match message:
            case Click(cell):
                return b"click:%d\n" % cell
            case Again():
                return b"again\n"
            case Ping():
                return b"ping\n"
            case Pong():
                return b"pong\n"
        return None

    def receive(self, data: Data) -> Iterator[Outbound]:
        assert isinstance(data, bytes)
        *lines, self._unread = (self._unread + data).split(b"\n")
        for line in lines:
            if line == b"pong" and self._match.you is None and not self._said_waiting:
                self._said_waiting = True
                # The protocol has no word for waiting, but a pong before a match shows it.
                yield Waiting()
            text = line.decode(errors="replace").strip()
            if message := self._read_line(text):
                yield message

    def _read_line(self, line: str) -> Outbound | None:
        """Return what a line says. A match is told in two lines, and returned at the second."""
        word, _, rest = line.partition(":")
        you: Mark = "o" if self._match.you == "o" else "x"
        them: Mark = "x" if you == "o" else "o"
        match word:
            case "match-found":
                self._match = replace(self._match, you="o" if rest == "o" else "x")
            case "board":
                if len(rest) != _CELLS or rest.strip("012"):
                    raise ValueError(f"a board is nine of 0, 1 and 2, not {quote(rest)}")
                self._match = replace(self._match, board=rest.translate(_FROM_DIGITS))
            case "your-turn":
                return replace(self._match, turn=you)
            case "their-turn":
                return replace(self._match, turn=them)
            case "winner" | "loser" | "tie":
                winner = {"winner": you, "loser": them}.get(word)
                return replace(self._match, winner=winner, line=winning_line(self._match.board))
            case "opponent-disconnected":
                return OpponentLeft()
            case "ping":
                return Ping()
            case "pong":
                return Pong()
            case "hint" | "error":
                return Refusal("unknown", word, rest.strip())
        return None


WIRE = Wire(
    "tictactoe",
    games=("tictactoe",),
    websocket=False,
    port=7531,
    room="tictactoe",
    has_spectators=False,
    server=TicTacToeServer,
    client=TicTacToeClient,
    ignored=_explain_ignored,
)
