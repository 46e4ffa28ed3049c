"""A small HTTP client: a call is sent now and its reply read later, within one deadline."""

import socket
import ssl
import string
import sys
import time
from functools import lru_cache
from urllib.parse import SplitResult, urlsplit
from urllib.parse import quote as quote_url

import httptools

MAX_REPLY_BYTES = 64 * 1024


class CallError(Exception):
    """Its text finishes a sentence about the bot."""


class _Reply:
    """What httptools calls."""

    body = b""
    complete = headed = framed = lasting = False

    def __init__(self) -> None:
        self.parser = httptools.HttpResponseParser(self)

    def on_header(self, name: bytes, value: bytes) -> None:
        self.framed |= name.lower() in (b"content-length", b"transfer-encoding")

    def on_headers_complete(self) -> None:
        self.headed, self.lasting = True, self.parser.should_keep_alive()

    def on_body(self, body: bytes) -> None:
        self.body += body

    def on_message_complete(self) -> None:
        self.complete = True


@lru_cache(maxsize=256)
def _head(url: SplitResult, call: str) -> bytes:
    """For a POST, it stops short of the body's length."""
    path = f"{url.path.rstrip('/')}/{call}" if call else url.path or "/"
    target = quote_url(f"{path}?{url.query}" if url.query else path, string.punctuation)
    host = url.netloc.rpartition("@")[2]
    head = f"{'POST' if call else 'GET'} {target} HTTP/1.1\r\nHost: {host}\r\n"
    if call:
        head += "Content-Type: application/json\r\nContent-Length: "
    return head.encode()


class HttpCaller:
    def __init__(self, url: str) -> None:
        self._url = urlsplit(url)
        self._peer = (
            self._url.hostname or "",
            self._url.port or (443 if self._url.scheme == "https" else 80),
        )
        self._tls = ssl.create_default_context() if self._url.scheme == "https" else None
        self._socket: socket.socket | None = None
        self._failure: Exception | None = None

    def send(self, call: str, body: bytes | None, timeout_ms: int) -> None:
        """With no call, it is a GET of the URL itself."""
        self._timeout_ms, self._failure, self.sent_at = timeout_ms, None, time.monotonic()
        self._request = _head(self._url, call) + (
            b"%d\r\n\r\n%b" % (len(body), body) if body else b"\r\n"
        )
        self._reused = self._socket is not None
        try:
            self._transmit()
        except (OSError, UnicodeError) as error:
            self._failure = error

    def reply(self) -> tuple[int, bytes]:
        """The status and the body. Raises CallError."""
        try:
            return self._read_or_retry()
        except (
            OSError,
            UnicodeError,
            httptools.HttpParserError,
            httptools.HttpParserUpgrade,
            CallError,
        ) as error:
            self.close()
            raise CallError(self._explain(error)) from None

    def close(self) -> None:
        if self._socket:
            self._socket.close()
        self._socket = None

    def _read_or_retry(self) -> tuple[int, bytes]:
        try:
            if self._failure:
                raise self._failure
            return self._read()
        except (ConnectionError, ssl.SSLEOFError):
            if not self._reused:
                raise
        self.close()  # the bot had closed a connection that was idle
        self._transmit()
        return self._read()

    def _transmit(self) -> None:
        if not self._socket:
            self._socket = socket.create_connection(self._peer, self._left_s())
            self._peer = self._socket.getpeername()[:2]  # the address that works, of the name's
            self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            if self._tls:
                self._socket = self._tls.wrap_socket(
                    self._socket, server_hostname=self._url.hostname
                )
        self._socket.sendall(self._request)

    def _read(self) -> tuple[int, bytes]:
        assert self._socket
        reply, size = _Reply(), 0
        while not reply.complete:
            if size:
                self._acknowledge_at_once(self._socket)
            self._socket.settimeout(self._left_s())
            if not (data := self._socket.recv(MAX_REPLY_BYTES)):
                if not reply.headed or reply.framed:
                    raise ConnectionError
                break
            if (size := size + len(data)) > MAX_REPLY_BYTES:
                raise CallError(f"sent a reply of over {MAX_REPLY_BYTES} bytes")
            reply.parser.feed_data(data)
        if not (reply.complete and reply.lasting):
            self.close()
        return reply.parser.get_status_code(), reply.body

    @staticmethod
    def _acknowledge_at_once(connection: socket.socket) -> None:
        """A server that writes its headers and its body apart waits 40 ms for this otherwise."""
        if sys.platform == "linux":
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)

    def _left_s(self) -> float:
        return max(self.sent_at + self._timeout_ms / 1000 - time.monotonic(), 1e-4)

    def _explain(self, error: Exception) -> str:
        match error:
            case CallError():
                return str(error)
            case TimeoutError():
                return f"did not answer within {self._timeout_ms} ms"
            case ConnectionRefusedError():
                return "is not running: it refused the connection"
            case ConnectionError():
                return "closed the connection without an answer"
            case OSError() | UnicodeError():
                return f"cannot be reached: {error}"
        return "answered with something that is not HTTP"
