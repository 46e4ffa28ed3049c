"""Closing a contest loses nothing. Deleting it is another thing."""

import pytest

from tests.in_process import TICKS, until
from tests.web.test_saved_code import ROOM, collected, post


@pytest.fixture
async def server(host):
    """A contest in which ana has code and a record."""
    server = await host()
    server.http.headers["Connection"] = "close"  # or the fake clock would close it under a request
    await post(server, "save", code="mine")
    await server.player("ana", "/ws/contest", TICKS, secret="key")
    room = server.room("contest")
    room._ladder.careers[room.roster.named("ana").id].games = 7
    return server


async def games(server):
    response = await server.http.get("/api/rooms/contest/entrant?name=ana")
    return response.json().get("games")


@pytest.mark.parametrize(
    ("keys", "games_left"), [({}, 7), ({"max_players": 20}, 7), ({"rules": "royale"}, None)]
)
async def test_made_again_it_has_its_people_back_and_under_the_same_game_its_ladder(
    server, keys, games_left
):
    await server.admin("DELETE", ROOM)
    assert "is closed" in (await post(server, "save", code="later", status=503))["error"]
    assert await collected(server) == {"ana/brain.py": "mine"}
    await server.admin("POST", "/rooms", 201, name="contest", **keys)
    assert (await post(server, "open"))["code"] == "mine"
    await post(server, "open", secret="guess", status=403)
    assert await games(server) == games_left
    assert (await server.admin("GET", "/overview"))["closed"] == []


async def test_no_other_kind_of_room_takes_its_name_until_it_is_deleted(server):
    await server.admin("POST", f"{ROOM}/delete", 409)
    await server.admin("DELETE", ROOM)
    refusal = await server.admin("POST", "/rooms", 409, name="contest", contest=False)
    assert "Reopen it, delete it" in refusal["error"]

    await server.admin("POST", f"{ROOM}/delete")
    await server.admin("POST", f"{ROOM}/reopen", 404)
    await server.admin("POST", "/rooms", 201, name="contest")
    assert await collected(server) == {}
    assert await games(server) is None
    assert server.runtime.members.roll.by_id == {}


async def test_a_final_that_goes_on_after_reopening_has_one_result(server):
    for name in "bo", "cy":
        await server.player(name, "/ws/contest", TICKS, secret="key")
    await server.admin("POST", f"{ROOM}/final", names=["ana", "bo", "cy"])
    await server.admin("POST", f"{ROOM}/entrants/remove", name="cy")
    server.clock.advance(0)
    await server.admin("DELETE", ROOM)
    (cut_short,) = await server.admin("GET", "/results.json")
    assert [placing["rank"] for placing in cut_short["standings"]] == [1, 1, 3]

    await server.admin("POST", f"{ROOM}/reopen")
    assert server.room("contest").status().stage == "final"
    server.clock.advance(31)
    await server.saved()
    (finished,) = await server.admin("GET", "/results.json")
    assert [placing["rank"] for placing in finished["standings"]] == [1, 2, 3]


async def test_passing_names_leave_nothing_behind(host):
    server = await host("[server]\nkeepalive_s = 0\n[game]\nmax_players = 2\nmax_held_seats = 3")
    await server.player("ana", secret="key")
    for number in range(20):
        visitor = await server.connect()
        await visitor.join(f"passer-by-{number}", secret="key")
        turned_away = await server.connect()
        assert (await turned_away.join(f"late-{number}", secret="key"))["code"] == "at_capacity"
        for each in visitor, turned_away:
            await each.socket.close()
        await until(lambda: server.room().seats.playing == 1)
    roll = server.runtime.members.roll
    await until(lambda: len(roll.by_id) == 4)
    await server.admin("DELETE", "/rooms/main")
    await server.store.flush_members()
    assert (await server.store.member_news(None)).members == roll.by_id == {}
