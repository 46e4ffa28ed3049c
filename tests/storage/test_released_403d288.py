"""What the release 403d288 stored opens whole, and again once it has been saved anew."""

import hashlib

import pytest

from tests.storage.releases import STORES, by_name, lay_out, within, without_rank

ANAS = "maple-otter-lamp-42"
OTHER_ANAS = "amber-heron-kite-77"


@pytest.fixture(params=STORES)
def released(request):
    start, served = lay_out("403d288", request)
    start().stop()
    return start(), served


def open_code(server, room, name, secret):
    """Return her code, or else the status of the refusal."""
    body = {"name": name, "secret": secret}
    response = server.http.post(f"/api/rooms/{room}/brains/open", json=body)
    return response.json()["code"] if response.is_success else response.status_code


def test_all_that_it_served_is_served(released):
    server, served = released
    get = server.http.get
    assert within(served["standings"], get("/api/standings").json())
    assert get("/api/results.json").json() == served["results"]
    assert get("/api/results.csv").text == served["results_csv"]
    (arcade,) = (room for room in get("/api/rooms").json() if room["name"] == "arcade")
    assert arcade["status"]["round"] == served["round"]
    for room, contest in served["contests"].items():
        now = get(f"/api/rooms/{room}/contest").json()
        assert within(by_name(contest["ladder"]), by_name(now["ladder"]))
        assert within(contest["final"], now["final"])
    for room, entrant in served["entrants"].items():
        assert within(without_rank(entrant), get(f"/api/rooms/{room}/entrant?name=Ana").json())
    for room, brains in served["brains"].items():
        assert within(brains, get(f"/api/rooms/{room}/brains").json())
    for id, digest in served["replays"].items():
        assert hashlib.sha256(get(f"/api/replays/{id}.jsonl").content).hexdigest() == digest

    assert open_code(server, "monday", "Ana", ANAS) == "# Ana's, for monday\n"
    assert open_code(server, "royale", "Ana", ANAS) == "# Ana's, for royale\n"
    assert open_code(server, "friday", "Ana", OTHER_ANAS) == "# the other Ana's\n"
    assert open_code(server, "friday", "Ana", ANAS) == 403
    assert open_code(server, "monday", "cy", "another") == "# the second cy's\n"
    assert open_code(server, "monday", "cy", "cy's") == 403


async def test_her_seats_become_one_member_and_the_other_ana_stays_another(released):
    server, served = released

    def post(path, **body):
        return server.http.post(f"/api{path}", json=body).raise_for_status().json()

    assert post("/members/rename", name="Ana", secret=ANAS, new_name="Annie")["name"] == "Annie"
    assert open_code(server, "monday", "Annie", ANAS) == "# Ana's, for monday\n"
    assert open_code(server, "royale", "Ana", ANAS) == "# Ana's, for royale\n"
    assert open_code(server, "friday", "Ana", OTHER_ANAS) == "# the other Ana's\n"
    for room, entrant in served["entrants"].items():
        now = server.http.get(f"/api/rooms/{room}/entrant?name=Annie").json()
        assert within(without_rank(entrant) | {"name": "Annie"}, now)
        assert now["recent"][0]["played_as"] == "Ana"
    assert "Annie" in str(server.http.get("/api/rooms/monday/contest").json()["final"])

    hal = await server.player("hal", "/ws/arcade", secret="hal's")
    await hal.send("rename", username="Harold")
    await hal.expect("joined")
    standings = server.http.get("/api/standings").json()["arcade"]
    (before,) = (row for row in served["standings"]["arcade"] if row["name"] == "hal")
    assert before | {"name": "Harold"} in standings
    assert before not in standings
