"""What a room, or a gateway, tells one connection."""

from msgspec import Struct

from ..messages import Message
from ..wording.quoting import quote


class Joined(Struct, Message, frozen=True, tag="joined"):
    id: int
    name: str


class Left(Struct, Message, frozen=True, tag="left"):
    """The seat has been given up; the connection is a spectator again."""


class Refusal(Struct, Message, frozen=True, omit_defaults=True, tag="error"):
    """Something was refused. `code` is for programs; `hint` says what came and what was expected.

    Where a protocol adds an example to the hint, `reason` is the hint without it, for players.
    """

    code: str
    msg: str
    hint: str
    reason: str = ""


class RenameAnswer(Struct, Message, frozen=True, tag=True):
    """It answers a rename, or tells of one that was made elsewhere.

    A client gets the message alone. The gateway must not take it for the answer to a join.
    """

    message: Joined | Refusal


# Oxidar's clients compare these texts, so they never change.
JOIN_REFUSALS = {
    "name_taken": "username already connected",
    "empty_name": "empty username",
    "invalid_name": "invalid username",
    "wrong_secret": "wrong secret",
    "too_many_guesses": "too many wrong secrets",
    "at_capacity": "server at capacity",
    "has_entry": "name has an entry",
}
# The connection is closed after one of these.
FINAL_REFUSALS = {
    "replaced": "seat taken over",
    "kicked": "removed by the host",
    "blocked": "address blocked",
    "room_closed": "room closed",
    "too_slow": "no move in time",
    "too_big": "message too big",
    "flooding": "flooding",
    "broken_stream": "unreadable stream",
    "timed_out": "timed out",
    "too_many_connections": "too many connections",
    "unknown_room": "no such room",
    "bad_address": "bad address",
    "shutting_down": "server shutting down",
}
_MESSAGES = {
    **JOIN_REFUSALS,
    **FINAL_REFUSALS,
    "not_joined": "spectators cannot send turns",
    "already_joined": "already joined",
    "malformed": "malformed message",
    "expected_binary": "expected binary frames",
    "too_fast": "too many messages",
    "wrong_game": "not part of this game",
    "illegal_move": "illegal move",
    "no_room": "no room on the board",
}


def refusal(code: str, hint: str) -> Refusal:
    return Refusal(code, _MESSAGES[code], hint)


def code_of(msg: str) -> str:
    """Return a refusal's code, for clients of protocols that send only its `msg`."""
    for code, text in _MESSAGES.items():
        if text == msg:
            return code
    return "unknown"


class RefusedError(Exception):
    """A client has done something that is refused. This never means a fault in the server."""

    def __init__(self, code: str, hint: str) -> None:
        super().__init__(hint)
        self.refusal = refusal(code, hint)


def playing_right_now(name: str) -> RefusedError:
    return RefusedError("name_taken", f"{quote(name)} is playing right now. Pick another name.")
