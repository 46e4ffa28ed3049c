"""One game process and several workers: frames through a ring, all else through a socket each."""

import asyncio
import logging
import os
import socket
from collections.abc import Callable
from contextlib import suppress

from msgspec import Struct

from ..rooms.commands import Command
from ..rooms.outputs import Frame
from ..runtime.commits import CommitQueue
from ..runtime.messages import Bulletin, Directory, Failure, News, Reply, Request
from ..runtime.runtime import Runtime
from ..storage.sqlite import SqliteStore
from ..tasks import Tasks, keep_running
from .calls import SURVEY_TIMEOUT_S, Answer, Ask, Calls
from .codec import decoder, encode
from .interface import Subscriber
from .ring import Ring
from .surveys import GatewayReport, Survey

log = logging.getLogger(__name__)

_RING_BYTES = 16 << 20
_MAX_UNSENT_BYTES = 256 << 20
_HAND_OVER_S = 5
_AWAY = Failure(503, "the game process is not answering")


class _InRing(Struct, frozen=True, tag=True):
    """A wake-up: a bulletin is waiting in the ring."""

    room: str
    sequence: int
    length: int


_Message = Command | Bulletin | Directory | _InRing | Ask | Answer
_decode = decoder(_Message)


class SharedChannels:
    """What the master makes before forking, and every child inherits.

    A worker connects by passing one end of a new socket through `outside`. It waits there if the
    game process is being replaced, and nothing ever has a name that could be left behind.
    """

    def __init__(self) -> None:
        self.ring = Ring(_RING_BYTES)
        self.inside, self.outside = socket.socketpair(type=socket.SOCK_DGRAM)
        # macOS gives it 4 KB, and fails a send that does not fit. Every worker may be waiting.
        self.inside.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 256 * 1024)


class _Pipe(asyncio.Protocol):
    """Messages, each after its length."""

    _transport: asyncio.Transport

    def __init__(self, receive: Callable[[_Message], None]) -> None:
        self.lost = asyncio.Event()
        self._receive = receive
        self._unread = bytearray()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = transport  # type: ignore[assignment]

    def connection_lost(self, exc: Exception | None) -> None:
        self.lost.set()

    def close(self) -> None:
        self._transport.close()

    def send(self, message: _Message) -> None:
        self.send_encoded(encode(message))

    def send_encoded(self, data: bytes) -> None:
        if self._transport.get_write_buffer_size() > _MAX_UNSENT_BYTES:
            self._transport.abort()
        if not self._transport.is_closing():
            self._transport.write(len(data).to_bytes(4) + data)

    def data_received(self, data: bytes) -> None:
        unread = self._unread
        unread += data
        while len(unread) >= (end := 4 + int.from_bytes(unread[:4])):
            message = _decode(unread[4:end])
            del unread[:end]
            self._receive(message)


class GameSide:
    """The game process's end."""

    def __init__(self, channels: SharedChannels, runtime: Runtime, store: SqliteStore) -> None:
        self._channels = channels
        self._runtime = runtime
        self._commits = CommitQueue(store, self._announce)
        self._calls = Calls("game")
        self._workers: dict[str, _Pipe] = {}
        self._attending = Tasks()

    async def start(self) -> None:
        await self._runtime.start(self._commits)
        await self._commits.flush()
        asyncio.get_running_loop().add_reader(self._channels.inside.fileno(), self._accept_worker)

    async def stop(self) -> None:
        asyncio.get_running_loop().remove_reader(self._channels.inside.fileno())
        self._runtime.stop()
        try:
            await self._commits.close()
        finally:
            for pipe in self._workers.values():
                pipe.close()
            await self._attending.wait()

    def _accept_worker(self) -> None:
        name, (descriptor,), *_ = socket.recv_fds(self._channels.inside, 256, 1)
        worker, connection = name.decode(), socket.socket(fileno=descriptor)
        self._attending.start(f"the link to {worker}", self._attend(worker, connection))

    async def _attend(self, worker: str, connection: socket.socket) -> None:
        def receive(message: _Message) -> None:
            if isinstance(message, Command):
                self._runtime.handle(message)
            elif isinstance(message, Answer):
                self._calls.receive(message)
            elif isinstance(message, Ask):
                self._calls.answer(message, self._reply_to(message.question), pipe.send)

        pipe = _Pipe(receive)
        await asyncio.get_running_loop().create_unix_connection(lambda: pipe, sock=connection)
        self._workers[worker] = pipe
        pipe.send(self._runtime.directory)
        await pipe.lost.wait()
        del self._workers[worker]
        self._runtime.forget(worker)

    async def _reply_to(self, question: Request | Survey) -> Reply | list[GatewayReport]:
        if isinstance(question, Survey):
            return await self._calls.survey(
                question, lambda ask: self._tell_all(encode(ask)), len(self._workers)
            )
        return await self._runtime.answer(question)

    def _announce(self, news: News) -> None:
        ring, data = self._channels.ring, encode(news)
        if (
            isinstance(news, Bulletin)
            and len(data) <= ring.size // 8
            and any(isinstance(output, Frame) for output in news.outputs)
        ):
            data = encode(_InRing(news.room, ring.write(data), len(data)))
        self._tell_all(data)

    def _tell_all(self, data: bytes) -> None:
        for pipe in self._workers.values():
            pipe.send_encoded(data)


class SharedMemoryBackplane:
    """A worker's end."""

    _gateway: Subscriber
    _pipe: _Pipe
    _connecting: asyncio.Task[None]

    def __init__(self, channels: SharedChannels, give_up: Callable[[], None]) -> None:
        self.name = f"worker-{os.getpid()}-{os.urandom(2).hex()}"
        self._channels = channels
        self._give_up = give_up
        self._calls = Calls(self.name)
        self._attached = asyncio.Event()

    async def start(self, gateway: Subscriber) -> None:
        self._gateway = gateway
        self._connecting = asyncio.create_task(
            keep_running("the link to the game process", self._stay_connected)
        )
        await self._attached.wait()

    async def stop(self) -> None:
        self._connecting.cancel()
        self._pipe.close()

    def send(self, command: Command) -> None:
        if self._attached.is_set():
            self._pipe.send(command)

    async def request(self, request: Request) -> Reply:
        if not self._attached.is_set():
            return _AWAY
        return await self._calls.request(request, self._pipe.send)

    async def survey(self, survey: Survey) -> list[GatewayReport]:
        if not self._attached.is_set():
            return [self._gateway.answer(survey)]
        return await self._calls.survey(survey, self._pipe.send, 1, SURVEY_TIMEOUT_S + 1)

    async def _stay_connected(self) -> None:
        while True:
            ours, theirs = socket.socketpair()
            self._pipe = pipe = _Pipe(self._receive)
            await asyncio.get_running_loop().create_unix_connection(lambda: self._pipe, sock=ours)
            with theirs, suppress(TimeoutError):
                socket.send_fds(self._channels.outside, [self.name.encode()], [theirs.fileno()])
                # macOS may discard a socket that its sender closes while it is on its way.
                await asyncio.wait_for(self._attached.wait(), _HAND_OVER_S)
            await pipe.lost.wait()
            self._attached.clear()
            self._calls.fail_all(_AWAY)

    def _receive(self, message: _Message) -> None:
        match message:
            case _InRing(room, sequence, length) if self._gateway.follows(room):
                if entry := self._channels.ring.read(sequence, length):
                    self._receive(_decode(entry))
                else:
                    # Its clients may have missed a death or a result, so they must start afresh.
                    log.error("This worker fell a whole ring behind, and is stopping.")
                    self._give_up()
            case Bulletin():
                self._gateway.receive(message)
            case Directory():
                self._gateway.receive(message)
                if not self._attached.is_set():
                    self._attached.set()
                    self._gateway.reintroduce()
            case Answer():
                self._calls.receive(message)
            case Ask(id, _, Survey() as survey):
                self._pipe.send(Answer(id, [self._gateway.answer(survey)]))
