"""Starting a server on what a release stored. The fixtures are described in tests/released."""

import base64
import json
import shutil
from pathlib import Path

import pytest

STORES = ["data", pytest.param("redis", marks=pytest.mark.needs("redis-server"))]


def within(old, new):
    """Whether all that was served then is served now. Maps may have gained keys."""
    if isinstance(old, dict):
        return all(key in new and within(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(within, old, new))
    return old == new


def lay_out(commit, request):
    """Fill the store that `request.param` names.

    Returns a function that starts a server on it, and what the release served.
    """
    release = Path(__file__).parents[1] / "released" / commit
    flags = []
    if request.param == "data":
        shutil.copytree(release / "data", request.getfixturevalue("tmp_path") / "snakehall-data")
    else:
        redis = request.getfixturevalue("redis_server")
        fill_redis(redis.client, release / "redis-keys.jsonl")
        flags = ["--redis", redis.url]
    serve = request.getfixturevalue("serve")
    served = json.loads((release / f"{request.param}-served.json").read_text("utf-8"))
    return lambda: serve((release / "rooms.toml").read_text(), *flags), served


def fill_redis(client, path):
    for line in path.read_text("utf-8").splitlines():
        key, kind, value = json.loads(line).values()
        match kind:
            case "string":
                client.set(key, base64.b64decode(value))
            case "hash":
                client.hset(key, mapping=value)
            case "binary hash":
                client.hset(key, mapping={field: base64.b64decode(value[field]) for field in value})
            case "list":
                client.rpush(key, *value)
            case "zset":
                client.zadd(key, value)


def by_name(ladder):
    """Return a ladder's stored part. Its order and its house bots' ratings are today's."""
    return {row["name"]: without_rank(row) for row in ladder if not row["bot"]}


def without_rank(row):
    return {key: value for key, value in row.items() if key != "rank"}
