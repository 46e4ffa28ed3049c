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
from urllib.parse import SplitResult, urlsplit

# A frame's first byte says whether it ends a message, and gives its opcode.
FINAL = 0x80
OPCODE_BITS = 0x0F
CONTINUATION = 0
TEXT = 1
CLOSE = 8
PING = 9
PONG = 10
# Its second byte says whether it is masked, and gives its size or says where that is.
MASKED = 0x80
SIZE_IN_2_BYTES = 126
SIZE_IN_8_BYTES = 127


class WebSocket:
    """A thread reads and answers pings, so the connection lasts through a breakpoint."""

    def __init__(self, url: str) -> None:
        parts = urlsplit(url)
        self._socket = open_socket(parts)
        self._file = self._socket.makefile("rb")
        self._shake_hands(parts)
        self._socket.settimeout(None)
        self._sending = threading.Lock()
        # This gets each message, and then None when the connection has ended.
        self.inbox: queue.Queue[Any] = queue.Queue()
        threading.Thread(target=self._read_messages, daemon=True).start()

    def send(self, **message: object) -> None:
        self._send_frame(TEXT, json.dumps(message).encode())

    def close(self) -> None:
        """End the connection, which also ends the reading thread."""
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def _shake_hands(self, url: SplitResult) -> None:
        key = base64.b64encode(os.urandom(16)).decode()
        request = (
            f"GET {url.path} HTTP/1.1\r\n"
            f"Host: {url.netloc}\r\n"
            "Upgrade: websocket\r\n"
            "Connection: Upgrade\r\n"
            "Sec-WebSocket-Version: 13\r\n"
            f"Sec-WebSocket-Key: {key}\r\n"
            "\r\n"
        )
        self._socket.sendall(request.encode())
        status = self._file.readline()
        if b" 101" not in status:
            raise ConnectionError(f"it answered {status.strip()!r}")
        while self._file.readline().strip():
            pass  # skip the headers

    def _send_frame(self, opcode: int, data: bytes) -> None:
        if len(data) < SIZE_IN_2_BYTES:
            head = bytes([FINAL | opcode, MASKED | len(data)])
        else:
            head = bytes([FINAL | opcode, MASKED | SIZE_IN_2_BYTES]) + len(data).to_bytes(2, "big")
        mask = os.urandom(4)
        masked = bytes(byte ^ mask[index % 4] for index, byte in enumerate(data))
        with self._sending, suppress(OSError):  # the reading thread finds out
            self._socket.sendall(head + mask + masked)

    def _read_messages(self) -> None:
        message = b""  # it may come in several frames, with pings between them
        with self._socket, self._file, suppress(OSError, ValueError):
            while True:
                is_final, opcode, data = self._read_frame()
                if opcode in (TEXT, CONTINUATION):
                    message += data
                    if is_final:
                        self.inbox.put(json.loads(message))
                        message = b""
                elif opcode == PING:
                    self._send_frame(PONG, data)
                elif opcode == CLOSE:
                    self._send_frame(CLOSE, data[:2])  # the answer repeats the status code
                    break
        self.inbox.put(None)

    def _read_frame(self) -> tuple[bool, int, bytes]:
        head = self._file.read(2)
        if len(head) < 2:
            raise ConnectionError("the connection has ended")
        is_final = bool(head[0] & FINAL)
        opcode = head[0] & OPCODE_BITS
        size = head[1]
        if size == SIZE_IN_2_BYTES:
            size = int.from_bytes(self._file.read(2), "big")
        elif size == SIZE_IN_8_BYTES:
            size = int.from_bytes(self._file.read(8), "big")
        return is_final, opcode, self._file.read(size)


def open_socket(url: SplitResult) -> socket.socket:
    secure = url.scheme == "wss"
    usual_port = 443 if secure else 80
    connection = socket.create_connection((url.hostname, url.port or usual_port), timeout=5)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if secure:
        return ssl.create_default_context().wrap_socket(connection, server_hostname=url.hostname)
    return connection
