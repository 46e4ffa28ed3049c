"""Tagged messages over a socket, between the command and a brain's process."""

import socket
import struct

_HEADER = struct.Struct("!BI")  # the tag, and the length of what follows


class Tag:
    """The kinds of message. They are plain numbers, since an Enum is slow to look up."""

    SETUP = 1
    VIEWPOINT = 2
    POSITION = 3
    RESUME = 4  # the debugger may have the terminal
    FROM_BRAIN = 5


def frame(tag: int, payload: bytes = b"") -> bytes:
    return _HEADER.pack(tag, len(payload)) + payload


class Channel:
    def __init__(self, connection: socket.socket, most_bytes: int = 2**32) -> None:
        self.socket = connection
        self._most_bytes = most_bytes
        self.messages: list[tuple[int, bytes]] = []  # those that have come, and are unread
        self._unfinished = b""

    def send(self, tag: int, payload: bytes = b"") -> None:
        self.socket.sendall(frame(tag, payload))

    def receive(self) -> tuple[int, bytes]:
        """Return the next tag and payload.

        Raise EOFError if the other side has gone, and ValueError if the message is too long. If the
        socket raises because nothing has come in time, this can be called again.
        """
        while not self.messages:
            data = self.socket.recv(8192)
            if not data:
                raise EOFError
            self._split(self._unfinished + data)
        return self.messages.pop(0)

    def _split(self, data: bytes) -> None:
        while len(data) >= _HEADER.size:
            tag, length = _HEADER.unpack_from(data)
            if length > self._most_bytes:
                raise ValueError(f"a message of {length} bytes")
            end = _HEADER.size + length
            if len(data) < end:
                break
            self.messages.append((tag, data[_HEADER.size : end]))
            data = data[end:]
        self._unfinished = data


def connect_to_parent(argument: str) -> socket.socket:
    """Open the socket that a child's argument names: an inherited descriptor, or PORT:TOKEN."""
    number, _, token = argument.partition(":")
    if not token:
        return socket.socket(fileno=int(number))
    connection = socket.create_connection(("127.0.0.1", int(number)))
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    connection.sendall(token.encode())
    return connection
