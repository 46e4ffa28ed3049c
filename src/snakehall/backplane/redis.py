"""Any number of nodes on one Redis. Each is a gateway, and runs the rooms whose lease it holds."""

import asyncio
import logging
import time
from collections import Counter, defaultdict, deque
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct
from redis.asyncio import Redis
from redis.asyncio.client import PubSub

from ..mistakes import MistakeError
from ..quoting import quote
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
from ..storage.redis import TIMEOUT_S, as_storage_error, channel, location
from ..storage.store import Record, Save, StorageError
from .calls import Answer, Ask, Calls
from .codec import decoder, encode
from .interface import Subscriber
from .surveys import GatewayReport, Survey

log = logging.getLogger(__name__)

BEAT_S = 0.5


class _Envelope(Struct, array_like=True):
    node: str
    epoch: int
    sequence: int
    bulletin: msgspec.Raw  # decoded only by nodes with someone in the room


class _Write(NamedTuple):
    command: tuple[Any, ...]
    room: str = ""  # if it is made as that room's owner
    epoch: int = 0
    checkpoint: bytes = b""
    urgent: bool = False


_decode_envelope = decoder(_Envelope)
_decode_bulletin = decoder(Bulletin)
_decode_mail = decoder(Command | Ask | Answer)


async def _cancel(tasks: list[asyncio.Task[None]]) -> None:
    """Insists: redis-py sends with `wait_for`, which on Python 3.11 can swallow a cancellation."""
    while running := [task for task in tasks if task.cancel()]:
        await asyncio.wait(running, timeout=0.1)
    await asyncio.gather(*tasks, return_exceptions=True)


class RedisBackplane:
    """Any fault ends the connection, and the next one starts by putting everything right again."""

    _gateway: Subscriber
    _running: asyncio.Task[None]

    def __init__(self, client: Redis, leases: Leases, runtime: Runtime) -> None:
        self.name = leases.node
        self.problem: str | None = None
        self._client = client
        self._leases = leases
        self._runtime = runtime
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
        self._prefix = len(channel(client, ""))

    async def start(self, gateway: Subscriber) -> None:
        self._gateway = gateway
        self._running = asyncio.create_task(self._stay_connected())
        self._running.add_done_callback(lambda _: self._started.set())
        await self._started.wait()
        if self._running.done():
            await self._client.aclose()
            self._running.result()

    async def stop(self) -> None:
        """Gives the rooms up, so that other nodes need not wait for the leases to run out."""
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
        """With no owner it is dropped: the gateway introduces itself again to the next."""
        if owner := self._owners.get(command.room):
            if owner.node == self.name:
                self._runtime.handle(command)
            else:
                self._post(f"node:{owner.node}", encode(command))

    async def request(self, request: Request) -> Reply:
        if not isinstance(request, RoomRequest):
            return await self._runtime.answer(request)
        deadline = time.monotonic() + LEASE_MS / 1000
        while (reply := await self._ask_owner(request)) == MOVING and time.monotonic() < deadline:
            await asyncio.sleep(0.05)
        return reply

    async def survey(self, survey: Survey) -> list[GatewayReport]:
        if self.problem:
            return [self._gateway.answer(survey)]
        return await self._calls.survey(
            survey, lambda ask: self._post("all", encode(ask)), len(self._leases.nodes)
        )

    def publish(self, news: News, save: Save | None = None) -> None:
        if isinstance(news, Directory):
            return self._gateway.receive(news)
        room, payload = news.room, b""
        if epoch := self._leases.held.get(room):
            if news.outputs:
                self._sent[room, epoch] += 1
                payload = encode(
                    _Envelope(self.name, epoch, self._sent[room, epoch], msgspec.Raw(encode(news)))
                )
            checkpoint, urgent = (save.checkpoint, save.urgent) if save else (b"", False)
            if urgent:
                self._storing[room].append(asyncio.get_running_loop().create_future())
            self._outbox.put_nowait(
                _Write(self._leases.write(room, payload, save), room, epoch, checkpoint, urgent)
            )
            for id in save.stale_replays if save else ():
                self._outbox.put_nowait(_Write(self._leases.forget_replay(id)))
        return None

    async def announced(self, room: str) -> bool:
        storing = self._storing.get(room)
        return await asyncio.shield(storing[-1]) if storing else True

    def unsaved(self) -> list[Record]:
        return []  # one script stores a result and announces it

    async def _ask_owner(self, request: RoomRequest) -> Reply:
        if self.problem:
            return Failure(503, self.problem)
        owner = self._owners.get(request.room)
        if owner is None or owner.node == self.name or owner.node not in self._leases.nodes:
            return await self._runtime.answer(request)
        return await self._calls.request(
            request, lambda ask: self._post(f"node:{owner.node}", encode(ask)), TIMEOUT_S
        )

    # The connection

    async def _stay_connected(self) -> None:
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
            for room in list(self._leases.held):
                self._runtime.release(room, save=False)
            self._owners.clear()
            self._heard.clear()
            self._outbox = asyncio.Queue()
            for stored in chain.from_iterable(self._storing.values()):
                stored.set_result(False)
            self._storing.clear()
            await self._client.connection_pool.disconnect()
            await asyncio.sleep(BEAT_S)

    def _describe(self, error: Exception) -> str:
        if isinstance(error, StorageError):
            return f"Redis at {location(self._client)} is not available: {error}."
        if isinstance(error, MistakeError):
            return str(error)
        log.error("a fault in the connection to Redis", exc_info=error)
        return "The connection to Redis has failed: see the log."

    async def _converse(self) -> None:
        await self._leases.begin()
        async with self._client.pubsub() as pubsub:
            names = f"node:{self.name}", "all", "gone", "wake"
            await pubsub.subscribe(*(channel(self._client, name) for name in names))
            # An ACL must grant a pattern literally, so there is only this one.
            await pubsub.psubscribe(channel(self._client, "room:*"))
            while (heard := await pubsub.get_message(timeout=TIMEOUT_S)) and heard[
                "type"
            ] != "psubscribe":
                pass
            if self.problem:
                log.info("Redis is back.")
            self.problem = None
            # Disconnections that we could not report must not leave their seats taken.
            self._post("gone", self.name.encode())
            await self._flush()
            await self._runtime.start(self)
            jobs = self._listen(pubsub), self._write(), self._beat()
            self._jobs = [asyncio.create_task(job) for job in jobs]
            try:
                ended, _ = await asyncio.wait(self._jobs, return_when=asyncio.FIRST_COMPLETED)
                ended.pop().result()
            finally:
                await _cancel(self._jobs)

    async def _beat(self) -> None:
        while True:
            self._wake.clear()
            was_absent, leases = await self._leases.beat(list(self._runtime.directory.rooms))
            for room, lease in leases.items():
                self._note_owner(room, lease)
            if was_absent:
                self._gateway.reintroduce()
                self._post("wake", b"")
            await self._runtime.refresh()
            for room in list(self._leases.held):
                closed = room not in self._runtime.directory.rooms
                if closed or (self._runtime.is_idle(room) and not self._leases.prefers_us(room)):
                    self._hand_over(room)
                else:
                    self.publish(Bulletin(room, []))  # renews the lease
            await self._leases.tidy_replays()
            self._post(f"node:{self.name}", b"")  # shows that the subscription is alive
            self._started.set()
            with suppress(TimeoutError):
                async with asyncio.timeout(BEAT_S):
                    await self._wake.wait()

    def _hand_over(self, room: str) -> None:
        self._runtime.release(room, save=True)
        self._outbox.put_nowait(_Write(self._leases.write(room, keep=False)))
        self._sent.pop((room, self._leases.held[room]), None)
        self._leases.forget(room)
        self._post("wake", b"")

    def _note_owner(self, room: str, lease: Lease) -> None:
        if lease.epoch > self._owners.get(room, (0,))[0]:
            self._owners[room] = lease
            self._gateway.reintroduce(room)

    # Out

    def _post(self, name: str, data: bytes) -> None:
        if not self.problem:
            self._outbox.put_nowait(_Write(("PUBLISH", channel(self._client, name), data)))

    async def _write(self) -> None:
        while True:
            await self._flush()

    async def _flush(self) -> None:
        """All that is waiting, in order and in one round trip."""
        writes = [await self._outbox.get()]
        writes += (self._outbox.get_nowait() for _ in range(self._outbox.qsize()))
        pipeline = self._client.pipeline(transaction=False)
        for write in writes:
            pipeline.execute_command(*write.command)
        for write, accepted in zip(writes, await pipeline.execute(), strict=True):
            if write.urgent:
                self._storing[write.room].popleft().set_result(bool(accepted))
            if write.checkpoint and accepted:
                self._leases.stored(write.room, write.epoch, write.checkpoint)
            elif not accepted and self._leases.held.get(write.room) == write.epoch:
                log.warning(
                    "%s: this node has lost the room's lease, and stops running it.", write.room
                )
                self._runtime.release(write.room, save=False)
                self._leases.forget(write.room)

    # In

    async def _listen(self, pubsub: PubSub) -> None:
        while message := await pubsub.get_message(timeout=LEASE_MS / 1000):
            if message["type"] in ("message", "pmessage"):
                name = message["channel"][self._prefix :].decode(errors="replace")
                try:
                    self._receive(name, message["data"])
                except (ValueError, RecursionError) as error:
                    log.warning("Ignored an unreadable message on %s: %s", quote(name), error)
        raise StorageError("the subscription went silent")

    def _receive(self, name: str, data: bytes) -> None:
        kind, _, room = name.partition(":")
        if kind == "room":
            self._hear(room, _decode_envelope(data))
        elif kind == "gone":
            self._runtime.forget(data.decode())
            self._wake.set()
        elif kind == "wake":
            self._wake.set()
        elif data:
            self._read_mail(_decode_mail(data))

    def _hear(self, room: str, envelope: _Envelope) -> None:
        epoch, sequence = self._heard.get(room, (0, 0))
        if envelope.epoch == epoch and envelope.sequence != sequence + 1:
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
            self._calls.answer(
                mail,
                self._reply_to(mail.question),
                lambda answer: self._post(f"node:{mail.asker}", encode(answer)),
            )

    async def _reply_to(self, question: Request | Survey) -> Reply | list[GatewayReport]:
        if isinstance(question, Survey):
            return [self._gateway.answer(question)]
        return await self._runtime.answer(question)
