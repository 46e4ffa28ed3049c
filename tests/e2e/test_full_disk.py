import json
import sqlite3
from contextlib import closing

import pytest


@pytest.mark.parametrize("flags", [(), ("--workers", "2")], ids=["local", "workers"])
async def test_what_cannot_be_saved_is_exported_and_printed_at_the_stop(serve, tmp_path, flags):
    server = serve("", *flags)
    ana = await server.player("ana", routine=["crown"])
    with closing(sqlite3.connect(tmp_path / "snakehall-data/snakehall.db")) as database:
        database.execute(
            "CREATE TRIGGER full BEFORE INSERT ON checkpoints "
            "BEGIN SELECT raise(FAIL, 'database or disk is full'); END"
        )
    server.http.post("/api/rooms/main/rounds", json={"seconds": 0.1, "countdown_s": 0})
    result = await ana.expect("result")
    assert server.http.get("/api/results.csv").text.count(result["id"]) == 1
    assert server.stop() == 1
    (printed,) = [json.loads(line) for line in server.output.splitlines() if line[:5] == '{"id"']
    assert printed["standings"] == result["standings"] and "disk is full" in server.output
