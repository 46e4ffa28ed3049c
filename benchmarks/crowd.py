"""Thousands of WebSocket clients that cost next to nothing: they count frames and answer pings."""

import asyncio

import msgspec

HANDSHAKE = (
    b"GET %s HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)
PLAYERS = 32
# Snakes of length 10 that nothing interrupts.
ROOM = "[game]\nsnake_start_length = 10\nsnake_win_length = 1000\n"


def masked(first_byte: int, payload: bytes) -> bytes:
    return bytes([first_byte, 0x80 | len(payload), 0, 0, 0, 0]) + payload


class Crowd:
    def __init__(self, path: str = "/", players: int = PLAYERS) -> None:
        self.path, self.players = path, players
        self.frames = 0  # states; a leaderboard is not counted
        self.frame_bytes = 0
        self.members: list[_Member] = []

    async def gather(self, port: int, clients: int) -> None:
        """Grow to this many. The first few play, and the rest watch."""
        loop = asyncio.get_running_loop()

        async def arrive(number: int) -> None:
            _, member = await loop.create_connection(lambda: _Member(self), "127.0.0.1", port)
            self.members.append(member)
            await member.accepted.wait()
            if number < self.players:
                join = msgspec.msgpack.encode({"type": "join", "username": f"player{number}"})
                member.transport.write(masked(0x82, join))

        for first in range(len(self.members), clients, 50):
            async with asyncio.timeout(30):
                await asyncio.gather(*map(arrive, range(first, min(first + 50, clients))))

    def leave(self) -> None:
        for member in self.members:
            member.transport.abort()


class _Member(asyncio.Protocol):
    def __init__(self, crowd: Crowd) -> None:
        self.accepted = asyncio.Event()
        self._crowd = crowd
        self._unread = b""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport: asyncio.Transport = transport  # type: ignore[assignment]
        self.transport.write(HANDSHAKE % self._crowd.path.encode())

    def data_received(self, data: bytes) -> None:
        data = self._unread + data
        if not self.accepted.is_set() and b"\r\n\r\n" in data:
            data = data.partition(b"\r\n\r\n")[2]
            self.accepted.set()
        while self.accepted.is_set() and len(data) >= 2:
            start, length = (4, int.from_bytes(data[2:4])) if data[1] == 126 else (2, data[1])
            if len(data) < start + length:
                break
            if data[0] == 0x89:
                self.transport.write(masked(0x8A, data[start : start + length]))
            elif data[start + 7 : start + 12] != b"leade":
                self._crowd.frames += 1
                self._crowd.frame_bytes = length
            data = data[start + length :]
        self._unread = data
