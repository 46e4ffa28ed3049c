"""Which nodes are alive, and which of them runs each room."""

import hashlib
import random
import secrets
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, cast

import msgspec
from redis.asyncio import Redis

from ..mistakes import MistakeError
from ..rooms.config import ConfiguredRooms
from .redis import PREFIX, VERSION, VERSION_KEY, channel
from .store import MAX_ALL_TIME_NAMES, MAX_RESULTS, Claim, Save, pool_of, replay_budgets

LEASE_MS = 3000
# A vacant room is left to its preferred node for this long, and up to half as long again.
_DEFERENCE_S = 0.7
# After Redis has been away, a room's last owner has this long to come back with its checkpoint.
_RETURN_S = 1.5


_TIDIED_AT_ONCE = 50


def _replay_keys(id: str) -> list[str]:
    """Its own, its list's, and that of its list's size."""
    pool = pool_of(id)
    return [f"replay:{id}", f"{pool}replays", f"{pool}replay-bytes"]


def _fingerprints(rooms: ConfiguredRooms) -> dict[str, str]:
    """Return a short hash of each room's config, by which nodes check that they agree."""
    fingerprints = {}
    for name in sorted(rooms):
        encoded = msgspec.json.encode([rooms[name], name in rooms.asked_for])
        fingerprints[name] = hashlib.sha256(encoded).hexdigest()[:12]
    return fingerprints


class Lease(NamedTuple):
    epoch: int
    node: str


class Leases:
    def __init__(self, client: Redis, rooms: ConfiguredRooms, max_replay_bytes: int) -> None:
        self.node = f"node-{secrets.token_hex(4)}"
        self.nodes: list[str] = []
        self.held: dict[str, int] = {}  # the epoch of each room that we run
        self._client = client
        self._max_replay_bytes = max_replay_bytes
        self._config = _fingerprints(rooms)
        self._rooms: list[str] = []
        self._vacant: dict[str, float] = {}  # and when we may take each, whoever is preferred
        self._last_stored: dict[str, tuple[int, bytes]] = {}  # our epoch and checkpoint
        self._scripts: dict[str, str] = {}
        self._hold_back_until = 0.0

    async def begin(self) -> None:
        """On every connection, since Redis may have restarted with nothing."""
        if self._scripts:
            self._hold_back_until = time.monotonic() + _RETURN_S
        self.held.clear()
        self._vacant.clear()
        await self._client.set(VERSION_KEY, VERSION, nx=True)
        if (found := await self._client.get(VERSION_KEY)) != b"%d" % VERSION:
            raise MistakeError(
                f"Redis holds data of version {found!r} from a newer Snakehall; this one reads "
                f"{VERSION}."
            )
        for name in "heartbeat", "claim", "publish", "forget":
            source = Path(__file__).with_name(f"{name}.lua").read_text()
            self._scripts[name] = await self._client.script_load(source)
        await self._count_replay_bytes()

    async def beat(self, rooms: list[str]) -> tuple[bool, dict[str, Lease]]:
        """Whether the others had given this node up, and who holds each room."""
        config, was_absent, nodes, holders = await self._run(
            "heartbeat",
            ["nodes", "configs", *(f"lease:{room}" for room in rooms)],
            self.node,
            msgspec.json.encode(self._config),
            LEASE_MS,
            channel(self._client, "gone"),
        )
        differences = msgspec.json.decode(config).items() ^ self._config.items()
        if differing := sorted({room for room, _ in differences}):
            raise MistakeError(
                "This node's room configs differ from those of the running nodes, in: "
                f"{', '.join(differing)}. Give every node the same config and flags."
            )
        self.nodes, self._rooms = sorted(node.decode() for node in nodes), sorted(rooms)
        words = {
            room: holder.decode().split()
            for room, holder in zip(rooms, holders, strict=True)
            if holder
        }
        leases = {room: Lease(int(epoch), node) for room, (node, epoch) in words.items()}
        turn = time.monotonic() + _DEFERENCE_S * random.uniform(1, 1.5)
        self._vacant = {
            room: self._vacant.get(room, turn)
            for room in rooms
            if room not in leases or leases[room].node == self.node
        }
        return bool(was_absent), leases

    def prefers_us(self, room: str) -> bool:
        """Rooms are dealt out over the living nodes, so each works out the same answer."""
        return (
            room in self._rooms
            and self.nodes[self._rooms.index(room) % len(self.nodes)] == self.node
        )

    async def claim(self, room: str) -> Claim | None:
        now = time.monotonic()
        my_epoch, my_checkpoint = self._last_stored.get(room, (0, None))
        our_turn = self.prefers_us(room) or now >= self._vacant.get(room, now)
        entitled = my_epoch or (our_turn and now >= self._hold_back_until)
        if room not in self._vacant or not entitled:
            return None
        keys = [f"{key}:{room}" for key in ("lease", "epoch", "checkpoint")]
        if not (granted := await self._run("claim", keys, self.node, LEASE_MS, my_epoch)):
            return None
        self.held[room], last_epoch, checkpoint = granted
        # If nobody has run it since we did, ours is as new as any, and Redis may have lost some.
        return Claim(my_checkpoint if my_checkpoint and my_epoch >= last_epoch else checkpoint)

    def write(
        self, room: str, bulletin: bytes = b"", save: Save | None = None, keep: bool = True
    ) -> tuple[Any, ...]:
        """The command that publishes as the room's owner. Redis answers 0 if we no longer are."""
        holder, lease_ms = f"{self.node} {self.held[room]}", LEASE_MS if keep else 0
        keys, stored = [f"lease:{room}"], list[bytes | str | int]()
        if save:
            game = save.records[0].game if save.records else ""
            keys += f"checkpoint:{room}", f"crowns:{room}", f"results:{game}"
            scores = {
                "crowns": save.crowns,
                "records": [msgspec.json.encode(record).decode() for record in save.records],
                "max_results": MAX_RESULTS,
                "max_names": MAX_ALL_TIME_NAMES,
            }
            stored += save.checkpoint, msgspec.json.encode(scores)
            for id, piece, opens in save.replays:
                keys += _replay_keys(id)
                stored += id, piece, int(opens)
        to = channel(self._client, f"room:{room}")
        return self._command("publish", keys, holder, lease_ms, to, bulletin, *stored)

    def forget_replay(self, id: str) -> tuple[Any, ...]:
        return self._command("forget", _replay_keys(id), id)

    async def tidy_replays(self) -> None:
        """Deletes the oldest until the rest fit."""
        for kind, most in replay_budgets(self._max_replay_bytes).items():
            _, index, size = (PREFIX + key for key in _replay_keys(kind))
            for _ in range(_TIDIED_AT_ONCE):
                if int(await self._client.get(size) or 0) <= most:
                    break
                for id in cast(list[bytes], await self._client.zrange(index, 0, 0)):
                    await self._run("forget", _replay_keys(id.decode()), id)

    async def _count_replay_bytes(self) -> None:
        """The first release kept no total."""
        _, index, size = (PREFIX + key for key in _replay_keys(""))
        if not await self._client.exists(size):
            pipeline = self._client.pipeline(transaction=False)
            for id in cast(list[bytes], await self._client.zrange(index, 0, -1)):
                pipeline.strlen(f"{PREFIX}replay:{id.decode()}")
            await self._client.set(size, sum(await pipeline.execute()), nx=True)

    def stored(self, room: str, epoch: int, checkpoint: bytes) -> None:
        if self.held.get(room) == epoch:
            self._last_stored[room] = epoch, checkpoint

    def forget(self, room: str) -> None:
        self.held.pop(room, None)
        self._last_stored.pop(room, None)
        self._vacant.pop(room, None)

    def farewell(self) -> list[tuple[Any, ...]]:
        return [("ZREM", PREFIX + "nodes", self.node), ("HDEL", PREFIX + "configs", self.node)]

    def _command(self, script: str, keys: Sequence[str], *arguments: object) -> tuple[Any, ...]:
        return (
            "EVALSHA",
            self._scripts[script],
            len(keys),
            *(PREFIX + key for key in keys),
            *arguments,
        )

    async def _run(self, script: str, keys: Sequence[str], *arguments: object) -> Any:
        return await self._client.execute_command(*self._command(script, keys, *arguments))  # type: ignore[no-untyped-call]
