"""What a gateway tells a room."""

from typing import ClassVar

from msgspec import Struct

# (gateway, number). Number 0 is the gateway itself.
ConnectionId = tuple[str, int]
# House bots sit down like anyone else, from a gateway of this name.
HOUSE = "house"


class Action:
    """An action is anything that a connection can do. Each is a tagged Struct."""

    __slots__ = ()


class Move(Action):
    """A move is an action in one game, which only a seated player can take."""

    __slots__ = ()
    # Whether it shows that the player is playing. A client may send others with no brain at work.
    is_an_answer: ClassVar[bool] = True


class JoinOptions:
    """Join options are what a protocol asks of one kind of room for its players."""

    __slots__ = ()


class _Action(Struct, Action, frozen=True, tag=True):
    pass


class Proof(Struct, frozen=True, gc=False):
    """What a gateway passes on in a secret's place, so that the secret goes no further."""

    digest: str
    old_digest: str  # it also holds the name, as the locks of earlier releases need
    ticket: str = ""  # from an earlier sign-in with this secret
    has_worked: bool = False  # it has won this connection its seat already


class Rename(_Action, frozen=True):
    """Give the seat's member a new name. The runtime settles this, and no room hears of it."""

    name: str


class Join(_Action, frozen=True):
    """Ask for a seat."""

    name: str | None = None  # None asks for a generated one
    secret: str | None = None
    keep: bool = False  # once it has won, its name waits for it through any absence
    instead: bool = False  # the connection gives up the seat that it has, if it gets this one
    resume: bool = False  # it carries on with the snake that it had, and asks for no new one
    returning: bool = False  # the client has connected again by itself
    anonymous: bool = False  # the seat ends with the connection
    ticket: str = ""
    options: JoinOptions | None = None
    bot: str | None = None  # which house bot this is
    # The gateway fills these in.
    proof: Proof | None = None
    address: str = ""
    country: str | None = None
    repeated: bool = False  # said again, because the room may have missed or forgotten it
    # The runtime fills this in, once it has settled who the join is from.
    member: str = ""


class Leave(_Action, frozen=True):
    """Give the seat up."""


class Disconnect(_Action, frozen=True):
    """The connection ended, so its seat is held."""


class Follow(_Action, frozen=True):
    """The gateway has connections in this room. A room that nobody follows may sleep."""


class Unfollow(_Action, frozen=True):
    """The gateway has no connections left here, or has died without saying goodbye for them."""


class Watched(_Action, frozen=True):
    """The gateway has its first connection that gets the room's frames, or has lost its last."""

    by_anyone: bool


class Command(Struct, frozen=True, gc=False, tag=True):
    room: str
    sender: ConnectionId
    action: Action
