"""Just enough of a WebSocket client (RFC 6455), so that there is nothing to install."""

import base64
import json
import os
import queue
import socket
import ssl
import threading
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

TEXT, CLOSE, PING, PONG = 1, 8, 9, 10


class WebSocket:
    """A thread reads and answers pings, so the connection lasts through a breakpoint."""

    def __init__(self, url: str) -> None:
        parts = urlsplit(url)
        port = parts.port or (443 if parts.scheme == "wss" else 80)
        self._socket = socket.create_connection((parts.hostname, port), timeout=5)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if parts.scheme == "wss":
            tls = ssl.create_default_context()
            self._socket = tls.wrap_socket(self._socket, server_hostname=parts.hostname)
        self._socket.sendall(
            f"GET {parts.path} HTTP/1.1\r\nHost: {parts.netloc}\r\nUpgrade: websocket\r\n"
            "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
            f"Sec-WebSocket-Key: {base64.b64encode(os.urandom(16)).decode()}\r\n\r\n".encode()
        )
        self._file = self._socket.makefile("rb")
        if b" 101" not in (status := self._file.readline()):
            raise ConnectionError(f"it answered {status.strip()!r}")
        while self._file.readline().strip():
            pass
        self._socket.settimeout(None)
        self._sending = threading.Lock()
        # Each message, and then None when the connection has ended.
        self.inbox: queue.Queue[Any] = queue.Queue()
        threading.Thread(target=self._read, daemon=True).start()

    def send(self, **message: object) -> None:
        self._send(TEXT, json.dumps(message).encode())

    def _send(self, opcode: int, data: bytes) -> None:
        size = [0x80 | len(data)] if len(data) < 126 else [0xFE, *divmod(len(data), 256)]
        mask = os.urandom(4)
        masked = (byte ^ mask[n % 4] for n, byte in enumerate(data))
        with self._sending, suppress(OSError):  # the reader finds out
            self._socket.sendall(bytes([0x80 | opcode, *size, *mask, *masked]))

    def _read(self) -> None:
        with self._socket, self._file, suppress(OSError, ValueError):
            while (head := self._file.read(2))[1:] and head[0] & 15 != CLOSE:
                size = head[1]
                if size >= 126:
                    size = int.from_bytes(self._file.read(2 if size == 126 else 8), "big")
                data = self._file.read(size)
                if head[0] & 15 == PING:
                    self._send(PONG, data)
                elif head[0] & 15 == TEXT:
                    self.inbox.put(json.loads(data))
        self.inbox.put(None)
