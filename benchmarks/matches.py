"""CPU per tic-tac-toe move."""

import asyncio
import random
from collections.abc import Sequence

from .servers import Server, snakehall, spread

MATCHES, RUNS, SECONDS = 2000, 5, 4


class _Player(asyncio.Protocol):
    moves = 0  # by all players

    def __init__(self, think_s: float) -> None:
        self._think_s = think_s
        self._board = b"0" * 9
        self._unread = b""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport: asyncio.Transport = transport  # type: ignore[assignment]

    def data_received(self, data: bytes) -> None:
        *lines, self._unread = (self._unread + data).split(b"\n")
        for line in lines:
            if line.startswith(b"board:"):
                self._board = line[6:]
            elif line == b"your-turn":
                asyncio.get_running_loop().call_later(
                    self._think_s * 2 * random.random(), self._move
                )
            elif line.startswith((b"winner", b"loser", b"tie")):
                self.transport.write(b"again\n")
            elif line == b"ping":
                self.transport.write(b"pong\n")

    def _move(self) -> None:
        if not self.transport.is_closing():
            _Player.moves += 1
            free = [cell for cell in range(9) if self._board[cell] == ord("0")]
            self.transport.write(b"click:%d\n" % random.choice(free))


async def _cost(server: Server, think_s: float) -> float:
    loop, players = asyncio.get_running_loop(), []
    for _ in range(2 * MATCHES // 200):
        arriving = [
            loop.create_connection(lambda: _Player(think_s), "127.0.0.1", server.port)
            for _ in range(200)
        ]
        players += await asyncio.gather(*arriving)
    await asyncio.sleep(1)
    cpu_s, moves = server.cpu_s(), _Player.moves
    await asyncio.sleep(SECONDS)
    cost = (server.cpu_s() - cpu_s) * 1e6 / (_Player.moves - moves)
    for transport, _ in players:
        transport.abort()
    await asyncio.sleep(0.5)
    return cost


async def matches(peers: Sequence[Server]) -> None:
    """tic-tac-toe, 2,000 matches at once; the servers take turns"""
    with snakehall('[[listeners]]\nprotocol = "tictactoe"\nport = 0', protocol="tictactoe") as ours:
        servers = [ours, *peers]
        for pace, think_s in ("flat out", 0), ("a move a second", 1):
            runs = [[await _cost(server, think_s) for server in servers] for _ in range(RUNS)]
            for n, server in enumerate(servers):
                ratio = spread([run[n] / run[0] for run in runs])
                print(
                    f"{pace}, {server.name}: {spread([run[n] for run in runs], 1)} us a move; "
                    f"ratio {ratio}"
                )
