"""What every room does, whatever its game: take commands, and keep the seats."""

from abc import ABC, abstractmethod
from collections import Counter

from msgspec import Struct, field

from ..mistakes import MistakeError
from ..quoting import quote
from .checkpoints import Checkpoint
from .commands import Action, ConnectionId, Disconnect, Follow, Join, Leave, Move, Unfollow
from .config import RoomConfig
from .frames import Frame
from .names import name_key
from .notices import Left, Message, Notice, RefusedError, refusal
from .orders import Order, Release
from .results import Result
from .seats import Seat, Seats
from .snake.frames import State
from .tictactoe.messages import Matches

Output = Frame | Notice


class Scores(Struct):
    """What must be stored before the outbox is published."""

    crowns: Counter[str] = field(default_factory=Counter)  # for the all-time standings
    results: list[Result] = field(default_factory=list)


class Room(ABC):
    """A room knows no clock: it is told the time, and leaves what it has to say in `outbox`."""

    period_ms: int  # how often `advance` is due

    def __init__(self, config: RoomConfig) -> None:
        self.config = config
        self.seats = Seats(config.rules)
        self.outbox: list[Output] = []
        self.scores = Scores()

    @property
    def busy(self) -> bool:
        """Whether it must go on with nobody in it."""
        return False

    def handle(self, sender: ConnectionId, action: Action, now: float) -> None:
        try:
            if isinstance(action, Move):
                return self._play(self.seats.of(sender), action, now)
            match action:
                case Join():
                    if not (action.repeated and sender in self.seats.by_connection):
                        self._make_room_and_join(sender, action, now)
                case Disconnect():
                    if seat := self.seats.by_connection.get(sender):
                        self._hold(seat, now)
                case Leave():
                    self.release(self.seats.of(sender))
                    self.outbox.append(Notice(sender, Left()))
                case Follow():
                    self._greet_follower()
                case Unfollow():
                    for seat in self.seats.at_gateway(sender[0]):
                        self._hold(seat, now)
        except RefusedError as error:
            self.outbox.append(Notice(sender, error.refusal))
        return None

    def obey(self, order: Order, now: float) -> None:
        """Raises MistakeError if the order makes no sense now."""
        if not isinstance(order, Release):
            raise MistakeError(f"That is for snake rooms, and this one plays {self.config.game}.")
        if not (seat := self.seats.named(order.name)):
            raise MistakeError(f"Nobody has the name {quote(order.name)} here.")
        self._tell(seat, refusal("kicked", "The host has released your name."))
        self.release(seat)

    def wind_up(self) -> None:  # noqa: B027 (most rooms have nothing to finish)
        """The room is about to be closed for good."""

    def release(self, seat: Seat) -> None:
        if not self.seats.is_held(seat):
            self._withdraw(seat)
        self.seats.release(seat)

    def drain(self) -> list[Output]:
        outputs, self.outbox = self.outbox, []
        return outputs

    def _make_room_and_join(self, connection: ConnectionId, join: Join, now: float) -> None:
        """BotSeats bots give their seats up to people."""
        while True:
            try:
                return self._join(connection, join, now)
            except RefusedError as error:
                if error.refusal.code != "at_capacity" or not self.seats.bots:
                    raise
                self._hold(self.seats.bots[max(self.seats.bots)], now)

    def _crown(self, seat: Seat) -> None:
        seat.crowns += 1
        self.scores.crowns[name_key(seat.name)] += 1

    def _hold(self, seat: Seat, now: float) -> None:
        self._withdraw(seat)
        self.seats.hold(seat, now)

    def _tell(self, seat: Seat, message: Message) -> None:
        if seat.connection and not seat.join.bot:
            self.outbox.append(Notice(seat.connection, message))

    @abstractmethod
    def advance(self, now: float) -> None: ...

    @abstractmethod
    def state(self) -> State | Matches: ...

    @abstractmethod
    def checkpoint(self) -> Checkpoint: ...

    @abstractmethod
    def restore(self, checkpoint: Checkpoint, now: float) -> None:
        """Carry on from a checkpoint. One from another game is ignored."""

    @abstractmethod
    def _join(self, connection: ConnectionId, join: Join, now: float) -> None: ...

    @abstractmethod
    def _play(self, seat: Seat, action: Move, now: float) -> None: ...

    @abstractmethod
    def _withdraw(self, seat: Seat) -> None:
        """Take a seat's player out of the game."""

    @abstractmethod
    def _greet_follower(self) -> None:
        """Make sure that a frame comes soon, even if nothing changes."""
