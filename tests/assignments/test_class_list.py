"""A class list becomes members, and stays private."""

import re

import pytest

from snakehall.web.app import make_app
from tests.entries.hall import BRIEF, Hall
from tests.in_process import TICKS
from tests.sheets.samples import CANVAS, moodle
from tests.submissions import GREEDY

TWO_CONTESTS = "[rooms.royale]\ncontest = true"


async def give(server, text, status=200, room="contest", **fields):
    return await server.admin("PUT", f"/rooms/{room}/class", status, list=text, **fields)


async def names_in(server, room="contest"):
    rows = (await server.admin("GET", f"/rooms/{room}/class"))["class"]
    return {row["name"]: (row["full_name"], row["id"]) for row in rows}


async def save(server, name, secret, room="contest"):
    body = {"name": name, "secret": secret, "code": "# mine"}
    return await server.http.post(f"/api/rooms/{room}/brains/save", json=body)


async def test_each_row_gets_a_short_name_and_a_secret_and_nobody_else_gets_in(host):
    server = await host("[rooms.contest]\nmax_entrants = 1")
    await save(server, "Zoë", "an earlier Zoë's")
    text = moodle("Sam Hill", "Sam Hill2", "Sam Ng", "Zoë Ng", "careful-1 ")
    preview = (await give(server, text, preview=True))["class"]
    assert not any("secret" in row for row in preview)
    assert list(await names_in(server)) == ["Zoë"]

    rows = (await give(server, text))["class"]
    names = ["Sam H", "Sam H 2", "Sam N", "Zoë N", "careful-1 2"]
    assert [row["name"] for row in rows] == [row["name"] for row in preview] == names
    for row in rows[:2]:
        await server.player(row["name"], "/ws/contest", TICKS, secret=row["secret"])
    assert "class list" in (await save(server, "stranger", "hers")).json()["error"]
    assert (await save(server, "Zoë", "an earlier Zoë's")).is_success
    body = {"name": "Zoë", "secret": "an earlier Zoë's", "code": GREEDY}
    assert (await server.http.post("/api/rooms/contest/brains/enter", json=body)).status_code == 403

    await server.admin("POST", "/rooms/contest/class/link", name="Zoë", to="Zoë N")
    listed = await names_in(server)
    assert listed["Zoë"] == ("Zoë Ng", "481225")
    assert "Zoë N" not in listed


async def test_a_list_that_is_given_again_adds_newcomers_and_changes_no_secret(host):
    server = await host(TWO_CONTESTS)
    sam, zoe = (await give(server, moodle("Sam Hill", "Zoë Ng")))["class"]
    again = await give(server, moodle("Bo Li", "Sam Hill", first_number=7))
    assert [("secret" in row, row["id"]) for row in again["class"]] == [(True, "7"), (False, "8")]
    assert again["missing"] == ["Zoë"]

    await server.admin("PUT", "/rooms/royale/class", same_as="contest")
    assert (await names_in(server, "royale"))["Sam"] == ("Sam Hill", "")
    for row in sam, zoe:
        assert (await save(server, row["name"], row["secret"], "royale")).is_success

    # The others are using their secrets in the other contest.
    renewed = (await server.admin("POST", "/rooms/contest/class/secrets"))["class"]
    assert [row["name"] for row in renewed] == ["Bo"]


async def test_a_wrong_link_can_be_mended_and_another_contest_follows_it(host):
    server = await host(TWO_CONTESTS)
    await save(server, "snek", "her own")
    await give(server, "Sam Hill\nZoë Ng")
    await server.admin("PUT", "/rooms/royale/class", same_as="contest")
    for row in "Zoë", "Sam":
        await server.admin("POST", "/rooms/contest/class/link", name="snek", to=row)
    await server.admin("PUT", "/rooms/royale/class", same_as="contest")
    full_names = {name: row[0] for name, row in (await names_in(server, "royale")).items()}
    assert full_names == {"snek": "Sam Hill", "Sam": "", "Zoë": "Zoë Ng"}


async def test_a_short_name_is_no_full_name_id_or_address(host):
    text = "王小明\n김민수\nsam.hill\n20231234 Ana Silva\nbo.li@x.example Bo Li"
    rows = (await give(await host(), text, preview=True))["class"]
    assert [row["name"] for row in rows] == ["小明", "민수", "sam", "Ana", "Bo"]


async def test_lost_slips_are_made_again_only_for_those_who_have_not_begun(host):
    server = await host()
    sam, zoe = (await give(server, "Sam Hill\nZoë Ng"))["class"]
    await save(server, "Sam", sam["secret"])
    (renewed,) = (await server.admin("POST", "/rooms/contest/class/secrets"))["class"]
    assert (await save(server, "Zoë", zoe["secret"])).status_code == 403
    assert (await save(server, "Zoë", renewed["secret"])).is_success


@pytest.mark.parametrize(
    ("first", "second", "question"),
    [
        ("Sam Hill\nSam Hill", "Sam Hill\nSam Hill", None),
        ("Sam Hill\nZoë Ng", CANVAS, None),
        (CANVAS, CANVAS.replace("Ng, Zoë", "Li, Zoë"), None),
        ("1,Sam Hill\n2,Zoë Ng", "2,Sam Hill\n3,Zoë Ng", None),
        ("Sam Hill\nSam Hill", moodle("Sam Hill1", "Sam Hill2"), "row 2"),
        (moodle("Sam Hill1"), moodle("Sam Hill2", first_number=9), "row 2"),
    ],
    ids=[
        "namesakes",
        "by-name",
        "by-id",
        "renumbered",
        "namesakes-get-addresses",
        "another-address",
    ],
)
async def test_rows_are_matched_or_else_the_teacher_is_asked(host, first, second, question):
    server = await host()
    before = [row["name"] for row in (await give(server, first))["class"]]
    answers = {}
    if question:
        asked = (await give(server, second, 409))["question"]
        assert (asked["key"], asked["choices"][-1]) == (question, "Someone new")
        answers = {question: asked["choices"][0], "row 3": before[-1]}
    after = (await give(server, second, answers=answers))["class"]
    assert [row["name"] for row in after] == before


def test_nothing_private_is_on_any_page_or_call_without_the_token(serve):
    hall = Hall(serve(BRIEF))
    http = hall.server.http
    listed = http.put(
        "/api/rooms/contest/class", json={"list": moodle("Sam Quillfeather", "Bo Li")}
    )
    sam, bo = listed.json()["class"]
    code = f"{GREEDY}# sams-own-words"
    hall.as_pupil("brains/enter", "Sam", secret=sam["secret"], code=code)
    hall.as_pupil("brains/trouble", "Sam", secret=sam["secret"], error="sams-own-error")
    hall.order("marking/comment", name="Sam", comment="teachers-own-words")
    marking = hall.mark(against=["random"], games=1)
    hall.order("marking/hand-back")
    game = (
        hall.wait_for_games("Sam", 100) and hall.get("entrant?name=Sam").json()["recent"][0]["id"]
    )
    private = "quillfeather", "481222", "own-words", "own-error", sam["secret"], '"mark":'
    private += (marking["marks"][0]["seed"],)
    her_page = hall.as_pupil("brains/feedback", "Sam", None, secret=sam["secret"])
    assert "teachers-own-words" in her_page.text
    assert "sandbox allow-scripts;" in her_page.headers["content-security-policy"]
    assert private[-1] not in her_page.text

    values = {"room": "contest", "id": game, "name": "Sam"}
    bodies = (
        {"name": "Sam"},
        {"name": "Sam", "secret": "a guess"},
        {"name": "Bo", "secret": bo["secret"]},
    )
    routes = [
        route for route in make_app(None, None, "", None).routes if hasattr(route, "endpoint")
    ]
    assert len(routes) > 80
    for route in routes:
        path = re.sub(r"{(\w+)[^}]*}", lambda found: values.get(found[1], "x"), route.path)
        for method in (route.methods or {"POST"}) - {"HEAD"}:
            for body in bodies if method != "GET" else [None]:
                headers = {"Authorization": ""}
                text = http.request(method, f"{path}?name=Sam", json=body, headers=headers).text
                assert [word for word in private if word in text.lower()] == [], (method, path)
