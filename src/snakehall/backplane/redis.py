"""The backplane of any number of nodes on one Redis.

Each node is a gateway, and runs the rooms whose lease it holds. Nodes talk on these channels:

    room:ROOM   the room's bulletins, from its owner, numbered so that a gap shows
    node:NODE   commands and calls for that node
    all         surveys, for every node
    gone        the name of a node whose connections are to be forgotten
    wake        a lease or a node has changed, so beat now

A connection to Redis has three jobs. `_listen` reads those channels, `_write` sends what is in the
outbox, and `_beat` claims, renews and hands over leases. Any fault ends all three. The node then
stops its rooms and forgets who owns what, and the next connection starts afresh.
"""

import asyncio
import logging
import time
from collections import Counter, defaultdict, deque
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct
from redis.asyncio import Redis
from redis.asyncio.client import PubSub

from ..mistakes import MistakeError
from ..rooms.commands import Command
from ..runtime.messages import (
    MOVING,
    Bulletin,
    Directory,
    Failure,
    News,
    Reply,
    Request,
    RoomRequest,
)
from ..runtime.runtime import Runtime
from ..storage.leases import LEASE_MS, Lease, Leases
from ..storage.redis import TIMEOUT_S, as_storage_error, channel, check_that_it_remembers, location
from ..storage.store import Record, Save, StorageError
from ..wording.quoting import quote
from .calls import Answer, Ask, Calls, Question, Response
from .codec import decoder, encode
from .interface import Subscriber
from .surveys import GatewayReport, Survey

log = logging.getLogger(__name__)

BEAT_S = 0.5
_ASK_AGAIN_S = 0.05  # while a room is moving to another node
_CANCEL_AGAIN_S = 0.1


class _Envelope(Struct, array_like=True):
    """A bulletin, with the lease that it was published under and its number under that lease."""

    node: str
    epoch: int
    sequence: int
    bulletin: msgspec.Raw  # decoded only by nodes with someone in the room


class _Write(NamedTuple):
    """A Redis command that is waiting in the outbox."""

    command: tuple[Any, ...]
    room: str = ""  # if it is made as that room's owner
    epoch: int = 0
    checkpoint: bytes = b""
    urgent: bool = False


_decode_envelope = decoder(_Envelope)
_decode_bulletin = decoder(Bulletin)
_decode_mail = decoder(Command | Ask | Answer)


async def _cancel(tasks: list[asyncio.Task[None]]) -> None:
    """Cancel tasks, again and again until they have ended.

    redis-py sends with `wait_for`, which on Python 3.11 can swallow a cancellation.
    """
    while not all(task.done() for task in tasks):
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks, timeout=_CANCEL_AGAIN_S)
    await asyncio.gather(*tasks, return_exceptions=True)


class RedisBackplane:
    """One node's backplane. It is also the publisher of the rooms that the node runs."""

    _gateway: Subscriber
    _running: asyncio.Task[None]

    def __init__(self, client: Redis, leases: Leases, runtime: Runtime, may_forget: bool) -> None:
        self.name = leases.node
        self.problem: str | None = None  # why Redis cannot be reached, while it cannot
        self._client = client
        self._leases = leases
        self._runtime = runtime
        self._may_forget = may_forget
        self._calls = Calls(self.name)
        self._owners: dict[str, Lease] = {}
        self._sent: Counter[tuple[str, int]] = Counter()  # the last sequence, by room and epoch
        self._heard: dict[str, tuple[int, int]] = {}  # the last epoch and sequence, by room
        self._outbox: asyncio.Queue[_Write] = asyncio.Queue()
        # Whether each room's urgent saves have been stored, oldest first.
        self._storing: defaultdict[str, deque[asyncio.Future[bool]]] = defaultdict(deque)
        self._jobs: list[asyncio.Task[None]] = []  # of the present connection
        self._wake = asyncio.Event()
        self._started = asyncio.Event()
        self._prefix_length = len(channel(client, ""))

    async def start(self, gateway: Subscriber) -> None:
        self._gateway = gateway
        self._running = asyncio.create_task(self._stay_connected())
        self._running.add_done_callback(lambda _: self._started.set())
        await self._started.wait()
        if self._running.done():
            await self._client.aclose()
            self._running.result()  # This raises whatever ended the first connection.

    async def stop(self) -> None:
        """Give the rooms up, so that other nodes need not wait for the leases to run out."""
        await _cancel([self._running, *self._jobs])
        if not self.problem:
            for room in list(self._leases.held):
                self._hand_over(room)
            for command in self._leases.farewell():
                self._outbox.put_nowait(_Write(command))
            self._post("gone", self.name.encode())
            with suppress(StorageError), as_storage_error():
                await self._flush()
        await self._client.aclose()

    def send(self, command: Command) -> None:
        owner = self._owners.get(command.room)
        if owner is None:
            return  # The gateway will introduce itself again to the room's next owner.
        if owner.node == self.name:
            self._runtime.handle(command)
        else:
            self._post(f"node:{owner.node}", encode(command))

    async def request(self, request: Request) -> Reply:
        if not isinstance(request, RoomRequest):
            return await self._runtime.answer(request)
        # A room that is moving should have a new owner within one lease.
        deadline = time.monotonic() + LEASE_MS / 1000
        reply = await self._ask_owner(request)
        while reply == MOVING and time.monotonic() < deadline:
            await asyncio.sleep(_ASK_AGAIN_S)
            reply = await self._ask_owner(request)
        return reply

    async def survey(self, survey: Survey) -> list[GatewayReport]:
        if self.problem:
            return [self._gateway.answer(survey)]
        ask_all = partial(self._mail, "all")
        return await self._calls.survey(survey, ask_all, answers=len(self._leases.nodes))

    def publish(self, news: News, save: Save | None = None) -> None:
        """Queue a room's bulletin and its save as one write, if this node still holds its lease."""
        if isinstance(news, Directory):
            self._gateway.receive(news)
            return
        room = news.room
        epoch = self._leases.held.get(room)
        if not epoch:
            return

        payload = b""
        if news.outputs:
            self._sent[room, epoch] += 1
            sequence = self._sent[room, epoch]
            payload = encode(_Envelope(self.name, epoch, sequence, msgspec.Raw(encode(news))))
        command = self._leases.write(room, payload, save)
        if save is None:
            self._outbox.put_nowait(_Write(command, room, epoch))
            return

        if save.urgent:
            self._storing[room].append(asyncio.get_running_loop().create_future())
        self._outbox.put_nowait(
            _Write(command, room, epoch, checkpoint=save.checkpoint, urgent=save.urgent)
        )
        for replay_id in save.stale_replays:
            self._outbox.put_nowait(_Write(self._leases.forget_replay(replay_id)))

    async def announced(self, room: str) -> bool:
        """Wait for the room's newest urgent save, and return whether it was stored."""
        storing = self._storing.get(room)
        if not storing:
            return True
        return await asyncio.shield(storing[-1])

    def unsaved(self) -> list[Record]:
        return []  # One script stores a result and announces it, so none is ever unsaved.

    async def _ask_owner(self, request: RoomRequest) -> Reply:
        if self.problem:
            return Failure(503, self.problem)
        owner = self._owners.get(request.room)
        if owner is None or owner.node == self.name or owner.node not in self._leases.nodes:
            return await self._runtime.answer(request)
        ask_owner = partial(self._mail, f"node:{owner.node}")
        return await self._calls.request(request, ask_owner, TIMEOUT_S)

    # The connection

    async def _stay_connected(self) -> None:
        """Connect again after every fault, unless it was the first connection that failed."""
        while True:
            try:
                with as_storage_error():
                    await self._converse()
            except Exception as error:
                problem = self._describe(error)
                if not self._started.is_set():
                    raise MistakeError(problem) from None
                if not self.problem:
                    log.error("%s Play resumes when it is back.", problem)
                self.problem = problem
            self._forget_connection()
            await self._client.connection_pool.disconnect()
            await asyncio.sleep(BEAT_S)

    def _forget_connection(self) -> None:
        """Stop this node's rooms, and drop all that was known or queued under the connection."""
        for room in list(self._leases.held):
            self._runtime.release(room, save=False)
        self._owners.clear()
        self._heard.clear()
        self._outbox = asyncio.Queue()
        for saves in self._storing.values():
            for stored in saves:
                stored.set_result(False)
        self._storing.clear()

    def _describe(self, error: Exception) -> str:
        if isinstance(error, StorageError):
            return f"Redis at {location(self._client)} is not available: {error}."
        if isinstance(error, MistakeError):
            return str(error)
        log.error("a fault in the connection to Redis", exc_info=error)
        return "The connection to Redis has failed: see the log."

    async def _converse(self) -> None:
        """Run one connection, until one of its jobs fails."""
        if not self._may_forget and not self._started.is_set():
            await check_that_it_remembers(self._client)
        await self._leases.begin()
        async with self._client.pubsub() as pubsub:
            await self._subscribe(pubsub)
            if self.problem:
                log.info("Redis is back.")
            self.problem = None
            # Disconnections that we could not report must not leave their seats taken.
            self._post("gone", self.name.encode())
            await self._flush()
            await self._runtime.start(self)

            jobs = (self._listen(pubsub), self._write(), self._beat())
            self._jobs = [asyncio.create_task(job) for job in jobs]
            try:
                ended, _ = await asyncio.wait(self._jobs, return_when=asyncio.FIRST_COMPLETED)
                ended.pop().result()
            finally:
                await _cancel(self._jobs)

    async def _subscribe(self, pubsub: PubSub) -> None:
        """Subscribe to this node's channels, and wait until Redis has confirmed the last."""
        names = (f"node:{self.name}", "all", "gone", "wake")
        await pubsub.subscribe(*(channel(self._client, name) for name in names))
        # An ACL must grant a pattern literally, so there is only this one.
        await pubsub.psubscribe(channel(self._client, "room:*"))
        while True:
            message = await pubsub.get_message(timeout=TIMEOUT_S)
            if not message or message["type"] == "psubscribe":
                return

    async def _beat(self) -> None:
        """Bring the leases up to date every `BEAT_S`, or sooner when woken."""
        while True:
            self._wake.clear()
            rooms = list(self._runtime.directory.rooms)
            was_absent, leases = await self._leases.beat(rooms)
            for room, lease in leases.items():
                self._note_owner(room, lease)
            if was_absent:
                self._gateway.reintroduce()
                self._post("wake", b"")
            await self._runtime.refresh()
            for room in list(self._leases.held):
                if self._should_hand_over(room):
                    self._hand_over(room)
                else:
                    self.publish(Bulletin(room, []))  # This renews the lease.
            await self._leases.tidy_replays()
            # Hearing this shows `_listen` that the subscription is alive.
            self._post(f"node:{self.name}", b"")
            self._started.set()
            with suppress(TimeoutError):
                async with asyncio.timeout(BEAT_S):
                    await self._wake.wait()

    def _should_hand_over(self, room: str) -> bool:
        """Return whether a room has been closed, or is idle and belongs on another node."""
        if room not in self._runtime.directory.rooms:
            return True
        return self._runtime.is_idle(room) and not self._leases.prefers_us(room)

    def _hand_over(self, room: str) -> None:
        """Save a room and give up its lease, so that another node can take it at once."""
        self._runtime.release(room, save=True)
        self._outbox.put_nowait(_Write(self._leases.write(room, keep=False)))
        epoch = self._leases.held[room]
        self._sent.pop((room, epoch), None)
        self._leases.forget(room)
        self._post("wake", b"")

    def _note_owner(self, room: str, lease: Lease) -> None:
        """Adopt a lease that is newer than the one we know, and greet the room's new owner."""
        known = self._owners.get(room)
        known_epoch = known.epoch if known else 0
        if lease.epoch > known_epoch:
            self._owners[room] = lease
            self._gateway.reintroduce(room)

    # Out

    def _post(self, name: str, data: bytes) -> None:
        """Queue a message for a channel. It is dropped while Redis is away."""
        if not self.problem:
            self._outbox.put_nowait(_Write(("PUBLISH", channel(self._client, name), data)))

    def _mail(self, name: str, message: Ask | Answer) -> None:
        self._post(name, encode(message))

    async def _write(self) -> None:
        while True:
            await self._flush()

    async def _flush(self) -> None:
        """Wait for a write, and then send all that are waiting, in order and in one round trip."""
        writes = [await self._outbox.get()]
        while not self._outbox.empty():
            writes.append(self._outbox.get_nowait())
        pipeline = self._client.pipeline(transaction=False)
        for write in writes:
            pipeline.execute_command(*write.command)
        outcomes = await pipeline.execute()

        for write, accepted in zip(writes, outcomes, strict=True):
            if write.urgent:
                stored = self._storing[write.room].popleft()
                stored.set_result(bool(accepted))
            if accepted:
                if write.checkpoint:
                    self._leases.stored(write.room, write.epoch, write.checkpoint)
            elif self._leases.held.get(write.room) == write.epoch:
                self._lose_lease(write.room)

    def _lose_lease(self, room: str) -> None:
        log.warning("%s: this node has lost the room's lease, and stops running it.", room)
        self._runtime.release(room, save=False)
        self._leases.forget(room)

    # In

    async def _listen(self, pubsub: PubSub) -> None:
        while True:
            message = await pubsub.get_message(timeout=LEASE_MS / 1000)
            if not message:
                raise StorageError("the subscription went silent")
            if message["type"] not in ("message", "pmessage"):
                continue
            name = message["channel"][self._prefix_length :].decode(errors="replace")
            try:
                self._receive(name, message["data"])
            except (ValueError, RecursionError) as error:
                log.warning("Ignored an unreadable message on %s: %s", quote(name), error)

    def _receive(self, name: str, data: bytes) -> None:
        kind, _, room = name.partition(":")
        if kind == "room":
            self._hear(room, _decode_envelope(data))
        elif kind == "gone":
            self._runtime.forget(data.decode())
            self._wake.set()
        elif kind == "wake":
            self._wake.set()
        elif data:  # A beat's message to its own node is empty.
            self._read_mail(_decode_mail(data))

    def _hear(self, room: str, envelope: _Envelope) -> None:
        """Pass a room's bulletin to the gateway. A gap in the numbers ends the connection."""
        last_epoch, last_sequence = self._heard.get(room, (0, 0))
        if envelope.epoch == last_epoch and envelope.sequence != last_sequence + 1:
            raise StorageError(f"a bulletin from {room} went missing")
        self._heard[room] = envelope.epoch, envelope.sequence
        self._note_owner(room, Lease(envelope.epoch, envelope.node))
        if self._gateway.follows(room):
            self._gateway.receive(_decode_bulletin(envelope.bulletin))

    def _read_mail(self, mail: Command | Ask | Answer) -> None:
        if isinstance(mail, Command):
            self._runtime.handle(mail)
        elif isinstance(mail, Answer):
            self._calls.receive(mail)
        else:
            send_back = partial(self._mail, f"node:{mail.asker}")
            self._calls.answer(mail, self._reply_to(mail.question), send_back)

    async def _reply_to(self, question: Question) -> Response:
        if isinstance(question, Survey):
            return [self._gateway.answer(question)]
        return await self._runtime.answer(question)
