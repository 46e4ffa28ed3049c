"""Tagged messages over a socket, between the command and a brain's process."""

import socket
import struct
from enum import IntEnum

_HEADER = struct.Struct("!BI")  # the tag, and the length of what follows


class Tag(IntEnum):
    SETUP = 1
    VIEWPOINT = 2
    POSITION = 3
    RESUME = 4  # the debugger may have the terminal
    FROM_BRAIN = 5


def frame(tag: Tag, payload: bytes = b"") -> bytes:
    return _HEADER.pack(tag, len(payload)) + payload


class Channel:
    def __init__(self, connection: socket.socket, most_bytes: int = 2**32) -> None:
        self.socket = connection
        self._most_bytes = most_bytes
        self._unread = b""

    def send(self, tag: Tag, payload: bytes = b"") -> None:
        self.socket.sendall(frame(tag, payload))

    def receive(self) -> tuple[int, bytes]:
        """Return the next tag and payload.

        Raise TimeoutError if the socket's time runs out, EOFError if the other side has gone, and
        ValueError if the message is too long.
        """
        self._fill(_HEADER.size)
        tag, length = _HEADER.unpack_from(self._unread)
        if length > self._most_bytes:
            raise ValueError(f"a message of {length} bytes")
        end = _HEADER.size + length
        self._fill(end)
        payload = self._unread[_HEADER.size : end]
        self._unread = self._unread[end:]
        return tag, payload

    def _fill(self, count: int) -> None:
        while len(self._unread) < count:
            data = self.socket.recv(8192)
            if not data:
                raise EOFError
            self._unread += data


def connect_to_parent(argument: str) -> socket.socket:
    """Open the socket that a child's argument names: an inherited descriptor, or PORT:TOKEN."""
    number, _, token = argument.partition(":")
    if not token:
        return socket.socket(fileno=int(number))
    connection = socket.create_connection(("127.0.0.1", int(number)))
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    connection.sendall(token.encode())
    return connection
