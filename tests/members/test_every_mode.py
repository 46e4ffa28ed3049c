"""A member over real sockets, in one process, with workers, and on two Redis nodes."""

import gzip
import json

import pytest

from tests.processes import wait_for

CONFIG = """
[game]
tick_ms = 10
board_width = 12
board_height = 1
snake_win_length = 5
[rooms.monday]
contest = true
min_move_ms = 5
max_ticks = 2
[rooms.royale]
contest = true
min_move_ms = 5
max_ticks = 2
"""
IN_A_CONTEST = ["game_start", "game_over", "death", "crown", "result"]


@pytest.fixture
def nodes(serve, mode):
    """Two ways into one hall. Only on Redis are they two servers."""
    first = serve(CONFIG, *mode, routine=IN_A_CONTEST)
    return first, serve(CONFIG, *mode, routine=IN_A_CONTEST) if "--redis" in mode else first


def post(server, path, status=200, **body):
    response = server.http.post(f"/api{path}", json=body)
    assert response.status_code == status, response.text
    return response.json()


def ladder(server, room):
    rows = server.http.get(f"/api/rooms/{room}/contest").json()["ladder"]
    return {row["name"]: row["games"] for row in rows if not row["bot"]}


async def play_a_game(player):
    await player.expect("game_start")
    while (message := await player.expect("state", "game_over"))["type"] == "state":
        await player.send("turn", dir="up", tick=message["tick"])
    if message.get("sitting_out"):
        await play_a_game(player)


async def test_one_member_through_a_rename_a_new_secret_and_a_closed_room(nodes):
    one, two = nodes
    hers = {"name": "Anna", "secret": "hers"}
    post(one, "/rooms/monday/brains/save", **hers, code="# for monday")
    copied = post(two, "/rooms/royale/brains/open", **hers)
    assert (copied["code"], copied["version"], copied["copied_from"]) == (
        "# for monday",
        0,
        "monday",
    )
    post(two, "/rooms/royale/brains/save", **hers, code="# for royale", base=0)
    signed_in = post(one, "/members/sign-in", **hers)
    assert signed_in["rooms_with_code"] == ["royale", "monday"]

    # A rename in one room reaches her others, and her bot plays on.
    one.http.post("/api/rooms/main/rounds", json={"countdown_s": 0})
    by_hand = await one.player("Anna", secret="hers", keep=True)
    await by_hand.expect("crown")
    bot = await two.player("Anna", "/ws/royale", secret="hers")
    await play_a_game(bot)
    await by_hand.send("rename", username="Annie")
    for connection in by_hand, bot:
        assert (await connection.expect("joined"))["name"] == "Annie"
    await play_a_game(bot)
    wait_for(lambda: ladder(one, "royale").get("Annie", 0) >= 2)
    assert [row["name"] for row in two.http.get("/api/standings").json()["main"]] == ["Annie"]

    # So do the results and replays that were made under her old name.
    one.http.delete("/api/rooms/main/rounds")
    round_id = (await by_hand.expect("result"))["id"]
    post(two, "/members/rename", **hers, new_name="Ann")
    first_game = one.http.get("/api/rooms/royale/entrant?name=Ann").json()["recent"][-1]["id"]
    for id in round_id, first_game:
        text = one.http.get(f"/api/replays/{id}.jsonl").text
        assert '"name":"Ann"' in text
        assert '"name":"Anna"' not in text
        assert '"name":"Annie"' not in text
        assert gzip.decompress(one.http.get(f"/api/replays/{id}.jsonl.gz").content).decode() == text
    assert json.loads(text.partition("\n")[0])["cast"][0]["played_as"] == "Anna"
    assert one.http.get("/api/replays.json").json()["replays"][0]["winners"] == ["Ann"]
    (result,) = one.http.get("/api/results.json").json()
    assert [placing["name"] for placing in result["standings"]] == ["Ann"]
    assert "members" not in result

    # A new secret from either contest works in both, and the old one in neither.
    secret = post(one, "/rooms/monday/secret", name="Ann")["secret"]
    for connection in by_hand, bot:
        assert (await connection.expect("error", past=["joined"]))["code"] == "kicked"
    post(two, "/rooms/royale/brains/open", 403, name="Ann", secret="hers")
    hers = {"name": "Ann", "secret": secret}
    assert post(two, "/rooms/royale/brains/open", **hers)["code"] == "# for royale"

    # A contest that is closed loses nothing.
    one.http.delete("/api/rooms/royale").raise_for_status()
    wait_for(lambda: two.http.get("/api/overview").json()["closed"] == ["royale"])
    (saved,) = two.http.get("/api/rooms/royale/brains").json()
    assert (saved["name"], saved["freed"]) == ("Ann", False)
    post(two, "/rooms/royale/reopen")
    wait_for(lambda: one.http.get("/api/rooms/royale/contest").is_success)
    assert ladder(one, "royale")["Ann"] >= 2
    assert post(two, "/rooms/royale/brains/open", **hers)["code"] == "# for royale"

    # Freeing her name in one room frees only that room's code.
    post(one, "/rooms/royale/release", name="Ann")
    assert post(two, "/members/sign-in", **hers)["rooms_with_code"] == ["monday"]


async def test_of_many_who_want_one_name_at_once_only_one_gets_it(nodes):
    for number in range(4):
        post(nodes[0], "/rooms/monday/brains/save", name=f"p{number}", secret="key", code="")
        post(nodes[0], "/rooms/royale/brains/save", name=f"p{number}", secret="key", code="")
    rooms = ["monday", "royale"] * 2
    players = [
        await nodes[number % 2].player(f"p{number}", f"/ws/{room}", secret="key")
        for number, room in enumerate(rooms)
    ]
    for player in players:
        await player.send("rename", username="Champion")
    answers = [(await player.expect("joined", "error"))["type"] for player in players]
    assert sorted(answers) == ["error"] * 3 + ["joined"]
