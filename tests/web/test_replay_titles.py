import gzip
import io
import json

import pytest

from snakehall.games.snake.rules import PRESETS
from snakehall.match.match import Match
from snakehall.replays.files import play_back
from snakehall.replays.match_view import RecordedMatch
from snakehall.rooms.contest.bracket import Bracket
from snakehall.rooms.effects import ReplayLines
from snakehall.storage.redis import PREFIX
from snakehall.storage.replay_folder import ReplayFolder
from snakehall.storage.store import pack_replays
from tests.in_process import TICKS

STAGE = "Semi-final, game 2"


def record_game(id, names=("bo", "ana"), rules=PRESETS["battle"], title="", max_ticks=0):
    """Return the file of a match in which nobody steers."""
    match = Match(rules, names, seed=3, max_ticks=max_ticks)
    recorded = RecordedMatch(match)
    while not match.over:
        match.step({})
        recorded.refresh()
    lines = recorded.replay(id, "cup", recorded.take_lines(), title)
    (piece,) = pack_replays([ReplayLines(id, lines, opens=True)])
    return piece.data


def store_game(data_folder, id, **options):
    ReplayFolder(data_folder / "replays", max_bytes=1 << 20).put(id, record_game(id, **options))


def test_a_title_is_read_back_and_a_replay_without_one_has_the_old_header():
    assert next(play_back(io.BytesIO(record_game("final-1", title=STAGE)))).title == STAGE

    first_line = gzip.decompress(record_game("final-1")).splitlines()[0]
    assert list(json.loads(first_line)) == ["type", "version", "id", "room", "rules"]


@pytest.mark.parametrize(
    "store", ["folder", pytest.param("redis", marks=pytest.mark.needs("redis-server"))]
)
def test_a_titled_game_is_listed_with_the_opponents_who_are_not_removed(
    serve, tmp_path, request, store
):
    if store == "folder":
        store_game(tmp_path / "snakehall-data", "final-1", title=STAGE)
        http = serve("").http
    else:
        redis = request.getfixturevalue("redis_server")
        http = serve("", "--redis", redis.url).http
        redis.client.set(f"{PREFIX}replay:final-1", record_game("final-1", title=STAGE))
        redis.client.zadd(f"{PREFIX}replays", {"final-1": 1})

    (listed,) = http.get("/api/replays.json").json()["replays"]
    assert listed["title"] == STAGE
    assert listed["opponents"] == ["ana", "bo"]

    http.post("/api/names/remove", json={"name": "bo"})
    (listed,) = http.get("/api/replays.json").json()["replays"]
    assert listed["opponents"] == ["ana", "(removed)"]


@pytest.mark.parametrize(
    ("entrants", "stage"), [(2, "Final"), (4, "Semi-final"), (8, "Quarter-final"), (16, "Last 16")]
)
def test_a_title_has_the_stage_the_game_and_the_try(entrants, stage):
    bracket = Bracket("cup", [f"bot-{number}" for number in range(entrants)], best_of=3)
    duel = bracket.open_duels()[0]
    assert bracket.title_of_next_game(duel) == f"{stage}, game 1"
    bracket.count_win(duel, duel.finalists[0])
    bracket.count_draw(duel)
    assert bracket.title_of_next_game(duel) == f"{stage}, game 2, try 2"


async def test_a_contest_gives_its_finals_games_their_titles(host):
    server = await host("[server]\nkeepalive_s = 0")
    for name in "ana", "bo":
        await server.player(name, "/ws/contest", TICKS)
    await server.admin("POST", "/rooms/contest/final", names=["ana", "bo"], best_of=1)
    while server.room("contest").status().stage != "champion":
        server.clock.advance(0.2)
    await server.saved()

    replays = (await server.http.get("/api/replays.json")).json()["replays"]
    games = [(replay["title"], replay["opponents"]) for replay in replays]
    assert ("Final, game 1", ["ana", "bo"]) in games
