"""One simulated client."""

import asyncio
import random
from time import perf_counter

from ..client.address import Address
from ..client.link import ConnectError, Link
from ..games.snake.board import HEADINGS
from ..protocols.wire import ClientSide, Data, Outbound, Ping, Pong
from ..replays.deltas import Delta
from ..replays.state import Death, State
from ..rooms.commands import Join
from ..rooms.notices import Refusal
from ..rooms.snake.messages import Died, Finished, Respawn, Turn
from ..rooms.tictactoe.messages import Again, Click, MatchState, OpponentLeft
from .report import Counts

_CACHED_MESSAGES = 256


class Decoder:
    """Thousands of clients get the same bytes, so each broadcast is decoded once."""

    def __init__(self, address: Address) -> None:
        self._wire = address.wire
        self._known: dict[Data, list[Outbound]] = {}

    def decode(self, side: ClientSide, data: Data) -> list[Outbound]:
        if side.mid_message or "snake" not in self._wire.games:
            return list(side.receive(data))
        messages = self._known.get(data)
        if messages is not None:
            return messages
        # A fresh side leaves deltas as they are, which is all that counting needs.
        reader = self._wire.client() if self._wire.websocket else side
        messages = list(reader.receive(data))
        if len(self._known) >= _CACHED_MESSAGES:
            self._known.clear()
        if not side.mid_message:
            self._known[data] = messages
        return messages


def round_trip_of(address: Address) -> str:
    """Say what a visitor times in this protocol."""
    if "snake" not in address.wire.games:
        return "a click, to the board that shows it"
    if address.wire.client().send(Ping()):
        return "the protocol's ping or heartbeat, to its reply"
    if address.wire.websocket:
        return "a WebSocket ping, to its pong"
    return "a turn, to the next state; mostly the wait for a tick, as this protocol has no echo"


class Visitor:
    """A visitor has at most one request in flight, and comes back if the game disconnects it."""

    _link: Link

    def __init__(
        self, address: Address, name: str | None, counts: Counts, decoder: Decoder
    ) -> None:
        self._address = address
        self._name = name
        self._counts = counts
        self._decoder = decoder
        self._plays_snake = "snake" in address.wire.games
        self._frames_carry_ticks = address.wire.name in ("native", "oxidar")
        self._asked_at: float | None = None  # when the request that is in flight was sent
        self._frame_is_answer = False  # in a protocol with no ping
        self._refused = False
        self._game_over = False
        self._match: MatchState | None = None
        self._last_tick = 0
        self._last_frame_at = 0.0  # or 0 between streaks of frames
        self._streak_began_at = 0.0
        self._streak_gaps = 0

    async def connect(self) -> None:
        self._link = Link(self._address, self._on_data, self._on_answer)
        self._asked_at = None
        self._match = None
        self._game_over = False
        await self._link.open()
        side = self._link.side
        self._link.write(side.send(Join(self._name)) if self._name else side.watch())

    async def keep_busy(self, interval_s: float, first_wait_s: float) -> None:
        """Make a request once an interval, until the connection is lost for good."""
        if heartbeat_s := self._link.side.heartbeat_s:
            interval_s = min(interval_s, heartbeat_s)
        await asyncio.sleep(first_wait_s)
        while True:
            if self._link.closed.is_set():
                if not await self._come_back():
                    return
            elif self._plays_snake:
                self._turn_and_ping()
            else:
                self._click()
            await asyncio.sleep(interval_s)

    def close(self) -> None:
        self._end_streak()
        if hasattr(self, "_link"):
            self._link.close()

    async def _come_back(self) -> bool:
        """Reconnect if the end of a game closed the link. Return whether the visitor is back."""
        self._end_streak()
        if not self._game_over:
            self._count_refusal("closed by the server")
            return False
        try:
            await self.connect()
        except ConnectError:
            self._counts.refusals["could not reconnect"] += 1
            return False
        self._counts.reconnections += 1
        return True

    def _count_refusal(self, cause: str) -> None:
        """Count only the first cause for which this visitor was refused."""
        if not self._refused:
            self._counts.refusals[cause] += 1
        self._refused = True

    def _end_streak(self) -> None:
        if self._streak_gaps and not self._frames_carry_ticks:
            seconds = self._last_frame_at - self._streak_began_at
            self._counts.streaks.append((seconds, self._streak_gaps))
        self._streak_gaps = 0
        self._last_frame_at = 0.0

    def _turn_and_ping(self) -> None:
        if self._name and not self._refused:
            self._link.say(Turn(random.choice(HEADINGS)))
        if self._asked_at is None and self._counts.measuring:
            self._asked_at = perf_counter()
            pinged = self._link.ping()
            self._frame_is_answer = not pinged
        elif self._link.side.heartbeat_s and not self._counts.measuring:
            self._link.ping()  # only to keep the connection

    def _click(self) -> None:
        match = self._match
        if not match or not self._counts.measuring:
            return
        if match.turn and match.turn == match.you:
            self._asked_at = perf_counter()
            self._match = None
            free_cells = [cell for cell, mark in enumerate(match.board) if mark == "."]
            self._link.say(Click(random.choice(free_cells)))

    def _on_answer(self) -> None:
        if self._asked_at is not None:
            self._counts.round_trips_s.append(perf_counter() - self._asked_at)
            self._asked_at = None

    def _on_data(self, data: Data) -> None:
        try:
            messages = self._decoder.decode(self._link.side, data)
        except ValueError:
            messages = [Refusal(code="unknown", msg="not this protocol", hint="")]
            self._link.close()
        for message in messages:
            if isinstance(message, State | Delta):
                self._on_frame(message.tick)
            else:
                self._on_message(message)

    def _on_message(self, message: Outbound) -> None:
        match message:
            case Pong():
                self._on_answer()
            case Ping():
                self._link.say(Pong())
            case MatchState():
                self._match = message
                if not self._plays_snake:
                    self._on_answer()
                if not message.turn and message.you not in message.rematch:
                    self._link.say(Again())
            case Death(name) if name == self._name:
                self._link.say(Respawn())
            case Died() | OpponentLeft():
                self._game_over = True
            case Finished():
                self._end_streak()
            case Refusal(msg=cause):
                self._count_refusal(cause)

    def _on_frame(self, tick: int) -> None:
        counts = self._counts
        if not counts.measuring:
            return
        now = perf_counter()
        counts.frames += 1
        if self._frame_is_answer:
            self._on_answer()
        if self._last_frame_at:
            counts.frame_gaps_s.append(now - self._last_frame_at)
            self._streak_gaps += 1
            if self._frames_carry_ticks:
                counts.ticks_skipped += max(tick - self._last_tick - 1, 0)
        else:
            self._streak_began_at = now
        self._last_frame_at = now
        self._last_tick = tick
