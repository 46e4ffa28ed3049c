"""HTTP calls that run side by side, each timed by itself and with one deadline for all of it.

httpx2 limits only each read, so a bot that drips bytes could hold a game for ever. The calls
therefore run on an event loop, in a thread of its own, where a whole call can be cancelled.
"""

import asyncio
import socket
import ssl
import time
import zlib
from concurrent.futures import Future
from contextlib import aclosing
from functools import cache
from threading import Thread
from typing import NamedTuple
from urllib.parse import urlsplit

import httpx2

MOST_REPLY_BYTES = 64 * 1024
_GZIP = zlib.MAX_WBITS + 16  # which is how zlib is told to expect it
_MOST_REQUESTS = 10  # in a chain of redirects, as in Go
_KEEP_ALIVE_S = 2  # Node closes an idle connection after 5, which must not cross with a request


class CallError(Exception):
    """A call has failed. The text finishes a sentence about the bot."""


class Exchange(NamedTuple):
    """How one call went."""

    took_ms: float
    status: int = 0
    body: bytes = b""
    failure: CallError | None = None


class HttpCaller:
    def __init__(self, url: str) -> None:
        self._url = urlsplit(url)
        self._client = httpx2.AsyncClient(
            headers={"Accept-Encoding": "identity"},
            verify=_tls_context(),
            timeout=None,
            limits=httpx2.Limits(keepalive_expiry=_KEEP_ALIVE_S),
            trust_env=False,  # a school's proxy cannot reach a pupil's localhost
        )

    def get(self, timeout_ms: int) -> Future[Exchange]:
        """Begin a GET of the URL itself."""
        return self._begin("GET", self._url.geturl(), None, timeout_ms)

    def post(self, name: str, json: bytes, timeout_ms: int) -> Future[Exchange]:
        """Begin a POST to the URL with `name` added to its path."""
        url = self._url._replace(path=f"{self._url.path.rstrip('/')}/{name}")
        return self._begin("POST", url.geturl(), json, timeout_ms)

    def close(self) -> None:
        asyncio.run_coroutine_threadsafe(self._client.aclose(), _loop()).result()

    def _begin(
        self, method: str, url: str, json: bytes | None, timeout_ms: int
    ) -> Future[Exchange]:
        return asyncio.run_coroutine_threadsafe(self._call(method, url, json, timeout_ms), _loop())

    async def _call(self, method: str, url: str, json: bytes | None, timeout_ms: int) -> Exchange:
        headers = {"Content-Type": "application/json"} if json else {}
        began = time.monotonic()
        try:
            async with asyncio.timeout(timeout_ms / 1000):
                request = self._client.build_request(method, url, content=json, headers=headers)
                status, body = await self._follow_redirects(request)
        except (CallError, TimeoutError, httpx2.HTTPError, httpx2.InvalidURL, ValueError) as error:
            return Exchange(_ms_since(began), failure=CallError(_explain(error, timeout_ms)))
        return Exchange(_ms_since(began), status, body)

    async def _follow_redirects(self, request: httpx2.Request) -> tuple[int, bytes]:
        """The library could do this, but would read a redirect's body whatever its size."""
        for _ in range(_MOST_REQUESTS):
            async with aclosing(await self._client.send(request, stream=True)) as response:
                body = await _read_body(response)
            if response.next_request is None:
                return response.status_code, body
            request = response.next_request
        raise CallError(f"redirected {_MOST_REQUESTS} times over")


async def _read_body(response: httpx2.Response) -> bytes:
    """The library could unzip it, but would do so whatever its size."""
    body = b""
    async for piece in response.aiter_raw():
        body = _within_limit(body + piece)
    if response.headers.get("Content-Encoding", "").lower() != "gzip":
        return body
    try:
        return _within_limit(zlib.decompressobj(_GZIP).decompress(body, MOST_REPLY_BYTES + 1))
    except zlib.error:
        raise CallError("said that its reply was gzipped, and it was not") from None


def _within_limit(body: bytes) -> bytes:
    if len(body) > MOST_REPLY_BYTES:
        raise CallError(f"sent a reply of over {MOST_REPLY_BYTES} bytes")
    return body


def _explain(error: Exception, timeout_ms: int) -> str:
    """Say what went wrong, in words that never hold the URL, which may have a password in it."""
    match error:
        case CallError():
            return str(error)
        case TimeoutError():
            return f"did not answer within {timeout_ms} ms"
        case httpx2.ConnectError() if _caused_by(error, (socket.gaierror, ssl.SSLError)):
            return f"cannot be reached: {error}"
        case httpx2.ConnectError():
            return "is not running, or cannot be reached: no connection could be made"
        case httpx2.NetworkError() | httpx2.RemoteProtocolError():
            return "closed the connection without an answer, or gave one that is not HTTP"
    return "has a URL, or redirected to one, that cannot be called"


def _caused_by(error: BaseException | None, kinds: tuple[type[Exception], ...]) -> bool:
    while error is not None and not isinstance(error, kinds):
        error = error.__cause__ or error.__context__
    return error is not None


def _ms_since(began: float) -> float:
    return (time.monotonic() - began) * 1000


@cache
def _tls_context() -> ssl.SSLContext:
    return ssl.create_default_context()


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    Thread(target=loop.run_forever, name="http", daemon=True).start()
    return loop
