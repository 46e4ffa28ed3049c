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
        if (messages := self._known.get(data)) is None:
            # A fresh side leaves deltas as they are, which is all that counting needs.
            messages = list((self._wire.client() if self._wire.websocket else side).receive(data))
            if len(self._known) >= _CACHED_MESSAGES:
                self._known.clear()
            if not side.mid_message:
                self._known[data] = messages
        return messages


def round_trip_of(address: Address) -> str:
    if "snake" not in address.wire.games:
        return "a click, to the board that shows it"
    if address.wire.client().send(Ping()):
        return "the protocol's ping or heartbeat, to its reply"
    if address.wire.websocket:
        return "a WebSocket ping, to its pong"
    return "a turn, to the next state; mostly the wait for a tick, as this protocol has no echo"


class Visitor:
    """It has one request in flight at most, and comes back when the game disconnects it."""

    _link: Link

    def __init__(
        self, address: Address, name: str | None, counts: Counts, decoder: Decoder
    ) -> None:
        self._address = address
        self._name = name
        self._counts = counts
        self._decoder = decoder
        self._plays_snake = "snake" in address.wire.games
        self._numbers_ticks = address.wire.name in ("native", "oxidar")
        self._asked_at: float | None = None
        self._awaits_frame = self._refused = self._game_over = False
        self._match: MatchState | None = None
        self._tick = self._run_gaps = 0
        self._run_began = self._framed_at = 0.0

    async def connect(self) -> None:
        self._link = Link(self._address, self._on_data, self._on_answer)
        self._asked_at, self._match, self._game_over = None, None, False
        await self._link.open()
        side = self._link.side
        self._link.write(side.send(Join(self._name)) if self._name else side.watch())

    async def keep_busy(self, interval_s: float, first_s: float) -> None:
        await asyncio.sleep(first_s)
        while True:
            if self._link.closed.is_set():
                self.end_run()
                if not self._game_over:
                    self._counts.refusals["closed by the server"] += not self._refused
                    return
                try:
                    await self.connect()
                except ConnectError:
                    self._counts.refusals["could not reconnect"] += 1
                    return
                self._counts.reconnections += 1
            elif self._plays_snake:
                self._act()
            else:
                self._move()
            await asyncio.sleep(min(interval_s, self._link.side.heartbeat_s or interval_s))

    def close(self) -> None:
        self.end_run()
        if hasattr(self, "_link"):
            self._link.close()

    def end_run(self) -> None:
        if self._run_gaps and not self._numbers_ticks:
            self._counts.runs.append((self._framed_at - self._run_began, self._run_gaps))
        self._run_gaps, self._framed_at = 0, 0.0

    def _act(self) -> None:
        if self._name and not self._refused:
            self._link.say(Turn(random.choice(HEADINGS)))
        if self._asked_at is None and self._counts.measuring:
            self._asked_at = perf_counter()
            self._awaits_frame = not self._link.ping()
        elif self._link.side.heartbeat_s and not self._counts.measuring:
            self._link.ping()

    def _move(self) -> None:
        match = self._match
        if match and match.turn and match.turn == match.you and self._counts.measuring:
            self._asked_at, self._match = perf_counter(), None
            self._link.say(Click(random.choice([n for n in range(9) if match.board[n] == "."])))

    def _on_answer(self) -> None:
        if self._asked_at is not None:
            self._counts.round_trips_s.append(perf_counter() - self._asked_at)
            self._asked_at = None

    def _on_data(self, data: Data) -> None:
        try:
            messages = self._decoder.decode(self._link.side, data)
        except ValueError:
            messages = [Refusal("unknown", "not this protocol", "")]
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
                self.end_run()
            case Refusal(msg=cause):
                self._counts.refusals[cause] += not self._refused
                self._refused = True

    def _on_frame(self, tick: int) -> None:
        if not self._counts.measuring:
            return
        now, counts = perf_counter(), self._counts
        counts.frames += 1
        if self._awaits_frame:
            self._on_answer()
        if self._framed_at:
            counts.frame_gaps_s.append(now - self._framed_at)
            self._run_gaps += 1
            counts.ticks_skipped += self._numbers_ticks and max(tick - self._tick - 1, 0)
        else:
            self._run_began = now
        self._framed_at, self._tick = now, tick
