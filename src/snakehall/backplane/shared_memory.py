"""The backplane of one game process and several workers.

Each worker has a socket to the game process, which carries commands, calls and news. A bulletin
that holds a frame is too big to copy into every socket. It is written once to a ring in shared
memory, and the sockets carry only its place there, which keeps it in order with all else.
"""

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
from .calls import SURVEY_TIMEOUT_S, Answer, Ask, Calls, Question, Response
from .codec import decoder, encode
from .interface import Subscriber
from .ring import Ring
from .surveys import GatewayReport, Survey

log = logging.getLogger(__name__)

_RING_BYTES = 16 * 1024 * 1024
# The ring has room for at least this many bulletins. A bigger one goes through the sockets.
_FEWEST_IN_RING = 8
_MAX_UNSENT_BYTES = 256 * 1024 * 1024
_LENGTH_BYTES = 4
_LONGEST_WORKER_NAME = 256
_HAND_OVER_S = 5
_AWAY = Failure(503, "the game process is not answering")


class _InRing(Struct, frozen=True, tag=True):
    """This tells a worker that a bulletin is waiting in the ring."""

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
    """A pipe carries messages over a socket, each after its length."""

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
            self._transport.write(len(data).to_bytes(_LENGTH_BYTES) + data)

    def data_received(self, data: bytes) -> None:
        unread = self._unread
        unread += data
        while len(unread) >= _LENGTH_BYTES:
            end = _LENGTH_BYTES + int.from_bytes(unread[:_LENGTH_BYTES])
            if len(unread) < end:
                break
            message = _decode(unread[_LENGTH_BYTES:end])
            del unread[:end]
            self._receive(message)


class GameSide:
    """The game process's end of the backplane."""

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
        name, (descriptor,), *_ = socket.recv_fds(
            self._channels.inside, bufsize=_LONGEST_WORKER_NAME, maxfds=1
        )
        worker = name.decode()
        connection = socket.socket(fileno=descriptor)
        self._attending.start(f"the link to {worker}", self._attend(worker, connection))

    async def _attend(self, worker: str, connection: socket.socket) -> None:
        """Serve one worker until its socket closes, and then tell the rooms that it has gone."""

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

    async def _reply_to(self, question: Question) -> Response:
        if isinstance(question, Survey):
            return await self._calls.survey(question, self._ask_all, answers=len(self._workers))
        return await self._runtime.answer(question)

    def _announce(self, news: News) -> None:
        """Send news to every worker, by way of the ring if it holds a frame."""
        ring = self._channels.ring
        data = encode(news)
        if isinstance(news, Bulletin) and len(data) <= ring.size // _FEWEST_IN_RING:
            has_frame = any(isinstance(output, Frame) for output in news.outputs)
            if has_frame:
                sequence = ring.write(data)
                data = encode(_InRing(news.room, sequence, len(data)))
        self._tell_all(data)

    def _ask_all(self, ask: Ask) -> None:
        self._tell_all(encode(ask))

    def _tell_all(self, data: bytes) -> None:
        for pipe in self._workers.values():
            pipe.send_encoded(data)


class SharedMemoryBackplane:
    """A worker's end of the backplane. It calls `give_up` if the worker must be replaced."""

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
        # The game process asks the workers, and needs a moment more to pass their reports on.
        timeout_s = SURVEY_TIMEOUT_S + 1
        return await self._calls.survey(survey, self._pipe.send, answers=1, timeout_s=timeout_s)

    async def _stay_connected(self) -> None:
        while True:
            await self._connect()
            await self._pipe.lost.wait()
            self._attached.clear()
            self._calls.fail_all(_AWAY)

    async def _connect(self) -> None:
        """Make a new pipe, and hand its far end to the game process."""
        ours, theirs = socket.socketpair()
        self._pipe = _Pipe(self._receive)
        await asyncio.get_running_loop().create_unix_connection(lambda: self._pipe, sock=ours)
        with theirs, suppress(TimeoutError):
            socket.send_fds(self._channels.outside, [self.name.encode()], [theirs.fileno()])
            # macOS may discard a socket that its sender closes while it is on its way.
            await asyncio.wait_for(self._attached.wait(), _HAND_OVER_S)

    def _receive(self, message: _Message) -> None:
        match message:
            case _InRing(room, sequence, length) if self._gateway.follows(room):
                entry = self._channels.ring.read(sequence, length)
                if entry:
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
            case Ask(id=call_id, question=Survey() as survey):
                report = self._gateway.answer(survey)
                self._pipe.send(Answer(call_id, [report]))
