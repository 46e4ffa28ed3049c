"""The store of many machines. Only the holder of a room's lease writes: see leases.py."""

import logging
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from redis.asyncio import Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisError, ResponseError

from ..mistakes import MistakeError
from .store import (
    REPLAY_PIECE_BYTES,
    Claim,
    LockerChange,
    MemberNews,
    MemberWrite,
    SettingsChange,
    StorageError,
    StoredReplay,
    name_for,
)

if TYPE_CHECKING:
    from .leases import Leases

log = logging.getLogger(__name__)

VERSION = 2  # version 1 had no members, and needs nothing else to become this one
VERSION_KEY = "snakehall:version"
PREFIX = "snakehall:1:"  # it is in hosts' ACLs, so it stays the same from version to version
TIMEOUT_S = 2
_UNLIMITED_CONNECTIONS = 1 << 16
_SETTINGS = PREFIX + "settings"
_MEMBERS = PREFIX + "members"
_MEMBER_VERSION = PREFIX + "member-version"
_MEMBER_LOG = PREFIX + "member-log"  # the ids that each of the latest writes changed
_MEMBER_KEYS = (_MEMBERS, _MEMBER_VERSION, _MEMBER_LOG)
_MOST_LOGGED = 1000
_ALL_TIME_SCRIPT = Path(__file__).with_name("all_time.lua").read_text()
_MEMBERS_SCRIPT = Path(__file__).with_name("members.lua").read_text()
_MEMBER_NEWS_SCRIPT = Path(__file__).with_name("member_news.lua").read_text()


def connect(url: str) -> Redis:
    """Make a client, or raise a MistakeError that omits the URL, which may hold a password."""
    try:
        parts = urlsplit(url)
        # An @ after the host means that a password was cut short by a / # or ? in it.
        if "@" in parts.path + parts.query + parts.fragment:
            raise ValueError
        # A script that ran but whose reply was lost must not be run again, so nothing is retried.
        client: Redis = Redis.from_url(
            url,
            retry=Retry(NoBackoff(), 0),
            socket_timeout=TIMEOUT_S,
            socket_connect_timeout=TIMEOUT_S,
            max_connections=_UNLIMITED_CONNECTIONS,
            protocol=2,
        )
        # This opens no socket, but it finds any option in the URL that redis-py does not know.
        client.connection_pool.make_connection()  # type: ignore[no-untyped-call]
    except (ValueError, TypeError):
        raise MistakeError(
            "--redis needs a URL such as redis://:PASSWORD@localhost:6379/0, with any / # ? or @ "
            "in the password percent-encoded."
        ) from None
    return client


async def check_that_it_remembers(client: Redis) -> None:
    """Raise MistakeError if Redis keeps no append-only file, since we say "Saved" on its word."""
    try:
        keeps_a_file = (await client.info("persistence")).get("aof_enabled")
    except ResponseError:
        keeps_a_file = None
    if keeps_a_file is None:
        log.warning(
            "Redis at %s will not say whether it keeps an append-only file. Without one, it loses "
            'saved code when it restarts. Add "+info" to its ACL, so that this can be checked.',
            location(client),
        )
    elif not keeps_a_file:
        raise MistakeError(
            f"Redis at {location(client)} keeps no append-only file, so it would lose saved code "
            'and scores when it restarts. Add the line "appendonly yes" to its redis.conf. If it '
            'may forget them, add "redis_may_forget = true" under [server] in config.toml.'
        )


def location(client: Redis) -> str:
    """Say where Redis is, without its password."""
    options = client.connection_pool.connection_kwargs
    if socket_path := options.get("path"):
        return str(socket_path)
    host = options.get("host", "localhost")
    port = options.get("port", 6379)
    return f"{host}:{port}"


def channel(client: Redis, name: str) -> str:
    """Return a channel's full name. That names our database, as all databases share channels."""
    database = client.connection_pool.connection_kwargs.get("db", 0)
    return f"{PREFIX}db{database}:{name}"


@contextmanager
def as_storage_error() -> Iterator[None]:
    try:
        yield
    except (RedisError, OSError) as error:
        reason = str(error).rstrip(".")
        raise StorageError(reason or type(error).__name__) from error


def _as_text(hash: dict[bytes, bytes]) -> dict[str, str]:
    return {key.decode(): value.decode() for key, value in hash.items()}


def with_scores(reply: list[bytes]) -> list[tuple[str, float]]:
    """Pair up the members and scores, which alternate in a reply to WITHSCORES."""
    pairs = zip(reply[::2], reply[1::2], strict=True)
    return [(member.decode(), float(score)) for member, score in pairs]


def _locker_key(room: str, id: str) -> str:
    return f"{PREFIX}locker:{room}:{id}"


def _labels_key(room: str) -> str:
    return f"{PREFIX}locker-labels:{room}"


def _documents_key(room: str) -> str:
    return f"{PREFIX}documents:{room}"


class RedisStore:
    def __init__(self, client: Redis, leases: "Leases") -> None:
        self._client = client
        self._leases = leases
        self._write_members = client.register_script(_MEMBERS_SCRIPT)
        self._member_news = client.register_script(_MEMBER_NEWS_SCRIPT)

    async def claim(self, room: str) -> Claim | None:
        with as_storage_error():
            return await self._leases.claim(room)

    async def settings(self) -> dict[str, str]:
        return _as_text(await self._do("HGETALL", _SETTINGS))

    async def change_settings(self, change: SettingsChange) -> None:
        async def attempt(pipeline: Any) -> None:
            """Try the change. This is run again if someone else changes the settings meanwhile."""
            stored = _as_text(await pipeline.hgetall(_SETTINGS))
            changes = change(stored)
            pipeline.multi()
            for key, value in changes.items():
                if value is None:
                    pipeline.hdel(_SETTINGS, key)
                else:
                    pipeline.hset(_SETTINGS, key, value)
            pipeline.publish(channel(self._client, "wake"), "")

        with as_storage_error():
            await self._client.transaction(attempt, _SETTINGS)

    async def set_aside(self, room: str, checkpoint: bytes) -> str:
        key = f"{PREFIX}unreadable:{room}:{name_for(checkpoint)}"
        await self._do("SET", key, checkpoint)
        return f"the Redis key {key}"

    async def all_time(self, room: str, rows: int, also: Collection[str] = ()) -> dict[str, int]:
        reply = await self._do("EVAL", _ALL_TIME_SCRIPT, 1, f"{PREFIX}crowns:{room}", rows, *also)
        return {key: int(crowns) for key, crowns in with_scores(reply)}

    async def member_news(self, since: int | None) -> MemberNews:
        with as_storage_error():
            reply = await self._member_news(_MEMBER_KEYS, ["" if since is None else since])
        version, is_everyone, news = reply
        members = {id.decode(): member for id, member in zip(news[::2], news[1::2], strict=True)}
        return MemberNews(version, members, bool(is_everyone))

    async def write_members(self, write: MemberWrite) -> bool:
        room = write.as_owner_of
        holder = self._leases.holder_of(room) if room else ""
        wake = channel(self._client, "wake") if write.is_news else ""
        arguments: list[str | bytes | int] = [write.read_at, holder, _MOST_LOGGED, wake]
        for id, member in write.members.items():
            arguments += [id, member]
        with as_storage_error():
            outcome = await self._write_members([*_MEMBER_KEYS, f"{PREFIX}lease:{room}"], arguments)
        if outcome < 0:
            raise StorageError(f"this node no longer runs {room}")
        return bool(outcome)

    async def flush_members(self) -> None:
        """Do nothing, since a write has reached Redis by the time that it returns."""

    async def put_members_back(self, version: int, members: dict[str, bytes]) -> None:
        with as_storage_error():
            async with self._client.pipeline() as pipeline:
                for id, member in members.items():
                    pipeline.hset(_MEMBERS, id, member)
                # Every node is now further behind than the log goes, and so reads everyone.
                pipeline.incrby(_MEMBER_VERSION, version + _MOST_LOGGED)
                pipeline.delete(_MEMBER_LOG)
                await pipeline.execute()

    async def records(self, game: str) -> list[bytes]:
        return list(await self._do("LRANGE", f"{PREFIX}results:{game}", 0, -1))

    async def replay(self, id: str, start: int) -> bytes:
        key = f"{PREFIX}replay:{id}"
        return bytes(await self._do("GETRANGE", key, start, start + REPLAY_PIECE_BYTES - 1))

    async def replays(self, start: int, most: int) -> tuple[int, list[StoredReplay]]:
        key = PREFIX + "replays"
        found = await self._do("ZREVRANGE", key, start, start + most - 1, "WITHSCORES")
        page = [StoredReplay(id, written_at) for id, written_at in with_scores(found)]
        total = await self._do("ZCARD", key)
        return total, page

    async def locker(self, room: str, id: str) -> bytes | None:
        versions: bytes | None = await self._do("GET", _locker_key(room, id))
        return versions

    async def locker_labels(self, room: str) -> dict[str, bytes]:
        labels = await self._do("HGETALL", _labels_key(room))
        return {id.decode(): label for id, label in labels.items()}

    async def change_locker(self, room: str, id: str, change: LockerChange) -> None:
        key = _locker_key(room, id)

        async def attempt(pipeline: Any) -> None:
            """Try the change. This is run again if someone else changes the locker meanwhile."""
            packed = change(await pipeline.get(key))
            pipeline.multi()
            if packed:
                pipeline.set(key, packed.versions)
                pipeline.hset(_labels_key(room), id, packed.label)

        with as_storage_error():
            await self._client.transaction(attempt, key)

    async def delete_lockers(self, room: str, ids: list[str]) -> None:
        with as_storage_error():
            async with self._client.pipeline() as pipeline:
                for id in ids:
                    pipeline.delete(_locker_key(room, id))
                    pipeline.hdel(_labels_key(room), id)
                await pipeline.execute()

    async def document(self, room: str, key: str) -> bytes | None:
        data: bytes | None = await self._do("HGET", _documents_key(room), key)
        return data

    async def documents(self, room: str, keys: Collection[str]) -> dict[str, bytes]:
        found = await self._do("HMGET", _documents_key(room), *keys) if keys else []
        return {key: data for key, data in zip(keys, found, strict=True) if data is not None}

    async def document_keys(self, room: str, prefix: str = "") -> list[str]:
        keys = (key.decode() for key in await self._do("HKEYS", _documents_key(room)))
        return [key for key in keys if key.startswith(prefix)]

    async def write_documents(self, room: str, documents: Mapping[str, bytes | None]) -> None:
        with as_storage_error():
            async with self._client.pipeline() as pipeline:
                for key, data in documents.items():
                    if data is None:
                        pipeline.hdel(_documents_key(room), key)
                    else:
                        pipeline.hset(_documents_key(room), key, data)
                await pipeline.execute()

    async def checkpoint(self, room: str) -> bytes | None:
        data: bytes | None = await self._do("GET", f"{PREFIX}checkpoint:{room}")
        return data

    async def delete_checkpoint(self, room: str) -> None:
        await self._do("DEL", f"{PREFIX}checkpoint:{room}")

    async def _do(self, *command: str | bytes | int) -> Any:
        with as_storage_error():
            return await self._client.execute_command(*command)  # type: ignore[no-untyped-call]
