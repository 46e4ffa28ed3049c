"""Which nodes are alive, and which of them runs each room.

A node runs a room only while it holds that room's *lease*, a Redis key that expires unless it is
renewed. Each claim of a lease gets a higher *epoch*. Every write checks the node and the epoch in
the same Lua script, so a node that has lost a room can store and publish nothing more for it.

Each node sends a heartbeat, and learns from the reply which nodes are alive and which rooms are
vacant. Every room has a preferred node, which may claim it at once. The others wait a little first.
"""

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
from .redis import PREFIX, VERSION, VERSION_KEY, channel, with_scores
from .store import (
    LISTED_POOL,
    MAX_ALL_TIME_NAMES,
    MAX_RESULTS,
    Claim,
    Save,
    pool_of,
    replay_budgets,
)

LEASE_MS = 3000
# A vacant room is left to its preferred node for this long, and up to half as long again.
_DEFERENCE_S = 0.7
# After Redis has been away, a room's last owner has this long to come back with its checkpoint.
_RETURN_S = 1.5
_TIDIED_AT_ONCE = 50  # the most replays that one call deletes from a pool
_SCRIPTS = ("heartbeat", "claim", "publish", "forget")

_RedisCommand = tuple[Any, ...]


def _index_key(pool: str) -> str:
    """Return the key of a pool's replay ids, which are sorted by when they were written."""
    return f"{pool}replays"


def _size_key(pool: str) -> str:
    """Return the key of the total size of a pool's replays."""
    return f"{pool}replay-bytes"


def _replay_keys(id: str) -> list[str]:
    """Return the three keys that a script needs to add to a replay or delete it."""
    pool = pool_of(id)
    return [f"replay:{id}", _index_key(pool), _size_key(pool)]


def _fingerprints(rooms: ConfiguredRooms) -> dict[str, str]:
    """Return a short hash of each room's config, by which nodes check that they agree."""
    fingerprints = {}
    for name in sorted(rooms):
        encoded = msgspec.json.encode([VERSION, rooms[name], name in rooms.asked_for])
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
        self._fingerprints = _fingerprints(rooms)
        self._rooms: list[str] = []
        self._vacant: dict[str, float] = {}  # when we may take each, even if we are not preferred
        self._last_stored: dict[str, tuple[int, bytes]] = {}  # our epoch and checkpoint, by room
        self._scripts: dict[str, str] = {}  # the hash by which Redis knows each script
        self._hold_back_until = 0.0

    async def begin(self) -> None:
        """Prepare Redis. Call this on every connection, since it may have restarted empty."""
        is_reconnecting = bool(self._scripts)
        if is_reconnecting:
            self._hold_back_until = time.monotonic() + _RETURN_S
        self.held.clear()
        self._vacant.clear()
        await self._check_version()
        for name in _SCRIPTS:
            source = Path(__file__).with_name(f"{name}.lua").read_text()
            self._scripts[name] = await self._client.script_load(source)
        await self._count_replay_bytes()

    async def beat(self, rooms: list[str]) -> tuple[bool, dict[str, Lease]]:
        """Send a heartbeat. Return whether the others had given us up, and who holds each room."""
        keys = ["nodes", "configs", *(f"lease:{room}" for room in rooms)]
        ours = msgspec.json.encode(self._fingerprints)
        gone_channel = channel(self._client, "gone")
        reply = await self._run("heartbeat", keys, self.node, ours, LEASE_MS, gone_channel)
        theirs, was_absent, nodes, holders = reply
        self._check_fingerprints(msgspec.json.decode(theirs))

        self.nodes = sorted(node.decode() for node in nodes)
        self._rooms = sorted(rooms)
        leases = {}
        for room, holder in zip(rooms, holders, strict=True):
            if holder:
                node, epoch = holder.decode().split()
                leases[room] = Lease(int(epoch), node)
        self._note_vacancies(leases)
        return bool(was_absent), leases

    def prefers_us(self, room: str) -> bool:
        """Say whether this node is the room's preferred one.

        Rooms are dealt out in order over the living nodes, so each works out the same answer.
        """
        if room not in self._rooms:
            return False
        place = self._rooms.index(room) % len(self.nodes)
        return self.nodes[place] == self.node

    async def claim(self, room: str) -> Claim | None:
        """Take a room's lease. Return None if another node has it, or should get it first."""
        if not self._may_claim(room):
            return None
        our_epoch, our_checkpoint = self._last_stored.get(room, (0, None))
        keys = [f"lease:{room}", f"epoch:{room}", f"checkpoint:{room}", f"crowns:{room}"]
        granted = await self._run("claim", keys, self.node, LEASE_MS, our_epoch)
        if not granted:
            return None
        epoch, previous_epoch, checkpoint, totals = granted
        crowns = [(name, int(total)) for name, total in with_scores(totals)]
        self.held[room] = epoch
        # If nobody has run it since we did, ours is as new as any, and Redis may have lost some.
        if our_checkpoint and our_epoch >= previous_epoch:
            return Claim(our_checkpoint, crowns)
        return Claim(checkpoint, crowns)

    def holder_of(self, room: str) -> str:
        """Return what the room's lease holds for as long as it is ours."""
        return f"{self.node} {self.held.get(room)}"

    def write(
        self, room: str, bulletin: bytes = b"", save: Save | None = None, keep: bool = True
    ) -> _RedisCommand:
        """Return the command that stores a save and publishes a bulletin, as the room's owner.

        Redis answers it with 0 if we are no longer the owner. It renews the lease if `keep` is
        true, and otherwise gives the lease up.
        """
        lease_ms = LEASE_MS if keep else 0
        keys = [f"lease:{room}"]
        arguments: list[object] = [
            self.holder_of(room),
            lease_ms,
            channel(self._client, f"room:{room}"),
            bulletin,
        ]
        if save:
            game = save.records[0].game if save.records else ""
            keys += [f"checkpoint:{room}", f"crowns:{room}", f"results:{game}"]
            arguments += [save.checkpoint, _encode_scores(save)]
            for piece in save.replays:
                keys += _replay_keys(piece.id)
                arguments += [piece.id, piece.data, int(piece.opens)]
        return self._command("publish", keys, *arguments)

    def forget_replay(self, id: str) -> _RedisCommand:
        """Return the command that deletes a replay."""
        return self._command("forget", _replay_keys(id), id)

    async def tidy_replays(self) -> None:
        """Delete the oldest replays of each pool until the rest fit."""
        for pool, budget in replay_budgets(self._max_replay_bytes).items():
            for _ in range(_TIDIED_AT_ONCE):
                size = await self._client.get(PREFIX + _size_key(pool))
                if size is None or int(size) <= budget:
                    break
                for id in await self._oldest_replays(pool, most=1):
                    await self._run("forget", _replay_keys(id), id)

    def stored(self, room: str, epoch: int, checkpoint: bytes) -> None:
        """Remember a checkpoint that Redis has accepted, in case Redis loses it."""
        if self.held.get(room) == epoch:
            self._last_stored[room] = (epoch, checkpoint)

    def forget(self, room: str) -> None:
        """Forget a room that we no longer run."""
        self.held.pop(room, None)
        self._last_stored.pop(room, None)
        self._vacant.pop(room, None)

    def farewell(self) -> list[_RedisCommand]:
        """Return the commands that take this node off the list of the living."""
        return [("ZREM", PREFIX + "nodes", self.node), ("HDEL", PREFIX + "configs", self.node)]

    async def _check_version(self) -> None:
        found = await self._client.get(VERSION_KEY)
        if found not in (None, b"1", str(VERSION).encode()):
            raise MistakeError(
                f"Redis holds data of version {found!r} from a newer Snakehall; this one reads "
                f"{VERSION}."
            )
        await self._client.set(VERSION_KEY, VERSION)

    def _check_fingerprints(self, theirs: dict[str, str]) -> None:
        ours = self._fingerprints
        differing = [room for room in ours.keys() | theirs if ours.get(room) != theirs.get(room)]
        if differing:
            raise MistakeError(
                "This node's room configs differ from those of the running nodes, in: "
                f"{', '.join(sorted(differing))}. Give every node the same config and flags."
            )

    def _note_vacancies(self, leases: dict[str, Lease]) -> None:
        """Note the rooms that no other node holds. One that was vacant already keeps its time."""
        our_turn_at = time.monotonic() + _DEFERENCE_S * random.uniform(1, 1.5)
        vacant = {}
        for room in self._rooms:
            if room not in leases or leases[room].node == self.node:
                vacant[room] = self._vacant.get(room, our_turn_at)
        self._vacant = vacant

    def _may_claim(self, room: str) -> bool:
        if room not in self._vacant:
            return False
        if room in self._last_stored:  # we were running it
            return True
        now = time.monotonic()
        if now < self._hold_back_until:
            return False
        return self.prefers_us(room) or now >= self._vacant[room]

    async def _count_replay_bytes(self) -> None:
        """Add up the listed replays' sizes if there is no total, as the first release kept none."""
        size_key = PREFIX + _size_key(LISTED_POOL)
        if await self._client.exists(size_key):
            return
        pipeline = self._client.pipeline(transaction=False)
        for id in await self._oldest_replays(LISTED_POOL):
            pipeline.strlen(f"{PREFIX}replay:{id}")
        sizes = await pipeline.execute()
        await self._client.set(size_key, sum(sizes), nx=True)

    async def _oldest_replays(self, pool: str, most: int | None = None) -> list[str]:
        """Return the ids of a pool's replays, oldest first: all of them, unless `most` is given."""
        last = -1 if most is None else most - 1
        ids = await self._client.zrange(PREFIX + _index_key(pool), 0, last)
        return [id.decode() for id in cast(list[bytes], ids)]

    def _command(self, script: str, keys: Sequence[str], *arguments: object) -> _RedisCommand:
        full_keys = [PREFIX + key for key in keys]
        return ("EVALSHA", self._scripts[script], len(keys), *full_keys, *arguments)

    async def _run(self, script: str, keys: Sequence[str], *arguments: object) -> Any:
        command = self._command(script, keys, *arguments)
        return await self._client.execute_command(*command)  # type: ignore[no-untyped-call]


def _encode_scores(save: Save) -> bytes:
    """Encode a save's crowns and results, with their caps, as publish.lua reads them."""
    records = [msgspec.json.encode(record).decode() for record in save.records]
    scores = {
        "crowns": save.crowns,
        "records": records,
        "max_results": MAX_RESULTS,
        "max_names": MAX_ALL_TIME_NAMES,
    }
    return msgspec.json.encode(scores)
