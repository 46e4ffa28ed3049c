"""A pupil's code is hers and the host's, is bounded, and is never overwritten unseen."""

import io
import re
import sqlite3
import zipfile
from contextlib import closing

import pytest

from snakehall.clutter import NAMES_FILE
from snakehall.tournament.submissions.reading import read_class
from tests.in_process import TICKS

ROOM = "/rooms/contest"


async def post(server, action, name="ana", secret="key", status=200, **fields):
    body = {"name": name, "secret": secret, **fields}
    headers = {"Connection": "close"}  # or the fake clock would close it under the next request
    response = await server.http.post(f"/api{ROOM}/brains/{action}", json=body, headers=headers)
    assert response.status_code == status, response.text
    return response.json()


async def collected(server):
    with zipfile.ZipFile(io.BytesIO(await server.admin("GET", f"{ROOM}/brains.zip"))) as archive:
        return {path: archive.read(path).decode() for path in archive.namelist()}


async def test_saving_takes_a_name_as_a_join_would(host):
    server = await host()
    assert "name" not in await post(server, "open", status=404)
    await post(server, "save", code="é = 1\r\n")
    assert (await post(server, "open"))["code"] == "é = 1\r\n"
    stranger = await server.connect("/ws/contest", routine=TICKS)
    refusal = await stranger.join("ana", secret="guess")
    assert refusal["code"] == "wrong_secret"
    assert "ask the host for a new secret" in refusal["hint"], "a release would free her code"
    await server.player("ana", "/ws/contest", TICKS, secret="key")
    for action in "open", "save":
        fields = {"code": "stolen"} if action == "save" else {}
        refused = await post(server, action, secret="guess", status=403, **fields)
        assert "another secret" in refused["error"]

    await server.player("bo", "/ws/contest", TICKS, secret="key")
    assert (await post(server, "open", "bo", status=404))["name"] == "bo"


async def test_what_a_join_refuses_a_save_refuses(host):
    server = await host()
    await server.player("open", "/ws/contest", TICKS)
    await server.admin("POST", "/names/remove", name="rude")
    for name, status in (
        ("open", 403),
        ("careful-1", 403),
        ("\u043epen", 403),
        ("rude", 400),
        ("", 400),
    ):
        await post(server, "save", name, code="", status=status)
    await post(server, "save", secret="", code="", status=403)
    await post(server, "save", status=400)
    await post(server, "save", code="é" * 100_001, status=413)
    await post(server, "save", code="")
    await server.admin("POST", f"{ROOM}/entries", open=False)
    await post(server, "save", "late", code="", status=403)
    await post(server, "save", code="still mine")
    await server.admin("PUT", "/blocked/127.0.0.1")
    await post(server, "open", status=403)
    assert (await server.http.post("/api/rooms/main/brains/open")).status_code == 404


async def test_guesses_are_counted_together_with_those_of_joins(host):
    server = await host()
    await post(server, "save", code="")
    guesser = await server.connect("/ws/contest", routine=TICKS)
    for guess in "abc":
        await guesser.join("ana", secret=guess)
    for guess in "de":
        await post(server, "open", secret=guess, status=403)
    await post(server, "open", status=429)
    server.clock.advance(10)
    await post(server, "open")


async def test_an_edit_of_an_older_version_is_refused_and_shown_the_newer(host):
    server = await host()
    first = await post(server, "save", code="a", base=0)
    second = await post(server, "save", code="ab", base=first["version"])
    conflict = await post(server, "save", code="ac", base=first["version"], status=409)
    assert (conflict["code"], conflict["version"]) == ("ab", second["version"])
    assert await post(server, "save", code="ab", base=first["version"]) == second
    await post(server, "save", code="ac")
    opened = await post(server, "open")
    assert [opened["code"]] + [version["code"] for version in opened["earlier"]] == ["ac", "ab"]


async def test_a_new_secret_keeps_the_code_and_sends_the_old_one_away(host, caplog):
    caplog.set_level("INFO")
    server = await host()
    await post(server, "save", code="mine")
    thief = await server.player("ana", "/ws/contest", TICKS, secret="key")
    secret = (await server.admin("POST", f"{ROOM}/secret", name="ana"))["secret"]
    assert re.fullmatch(r"([a-z]+-){3}\d\d", secret)
    assert (await thief.expect("error"))["code"] == "kicked"
    await post(server, "open", status=403)
    assert (await post(server, "open", secret=secret))["code"] == "mine"
    assert 'gave "ana" a new secret' in caplog.text
    assert secret not in caplog.text
    await server.admin("POST", f"{ROOM}/secret", 409, name="nobody")
    await server.player("Béa Smith", "/ws/contest", TICKS)
    refused = await server.admin("POST", f"{ROOM}/secret", 409, name="bea smith")
    assert refused["error"].endswith('Did you mean "Béa Smith"?')


@pytest.mark.parametrize("path", ["release", "entrants/remove", "new-class"])
async def test_the_code_of_a_freed_name_is_the_hosts_alone_until_it_is_deleted(host, path):
    server = await host()
    await post(server, "save", code="first")
    await server.admin("POST", f"{ROOM}/{path}", **({} if path == "new-class" else {"name": "ana"}))
    await post(server, "open", status=404)
    await post(server, "save", code="second", base=0)
    assert (await post(server, "open"))["earlier"] == []
    assert await collected(server) == {"ana/brain.py": "second", "ana (freed)/brain.py": "first"}
    assert await server.admin("DELETE", f"{ROOM}/brains") == {"deleted": 1}
    assert await collected(server) == {"ana/brain.py": "second"}


async def test_junk_neither_evicts_a_pupil_nor_stops_her_saving(host, monkeypatch):
    monkeypatch.setattr("snakehall.rooms.room.MAX_ABSENT", 1)
    monkeypatch.setattr("snakehall.members.door.MAX_LOCKERS", 3)
    server = await host()
    await post(server, "save", code="mine")
    for number in range(4):
        await post(server, "save", f"junk-{number}", code="x", status=200 if number < 2 else 507)
    await server.admin("DELETE", f"{ROOM}/ladder")
    await post(server, "save", code="x" * 200_000)
    assert (await post(server, "open"))["earlier"][0]["code"] == "mine"

    names = [row["name"] for row in await server.admin("GET", f"{ROOM}/entrants")]
    await server.admin("POST", f"{ROOM}/entrants/remove", names=names[1:])
    await post(server, "save", "bo", code="")
    assert len(await collected(server)) == 4, "freed code takes no place, and is not deleted"


@pytest.mark.parametrize("table", ["members", "lockers"])
async def test_what_is_not_committed_is_not_called_saved(host, tmp_path, table):
    server = await host()
    await server.saved()
    with closing(sqlite3.connect(server.store._folder / "snakehall.db")) as database:
        database.execute(
            f"CREATE TRIGGER full BEFORE INSERT ON {table} "
            "BEGIN SELECT raise(FAIL, 'database or disk is full'); END"
        )
        assert "disk is full" in (await post(server, "save", code="a", status=503))["error"]
        database.execute("DROP TRIGGER full")
    await server.saved()
    await post(server, "save", code="a")


@pytest.mark.parametrize(
    "names",
    [
        ["ana"],
        [
            "ana",
            "Ana",
            "ana-2",
            "../up",
            "C:\\x",
            ".hidden",
            "NUL",
            "dot.",
            "zoë",
            "🐍" * 64,
            "__MACOSX",
            "venv",
            "Sam_1_assignsubmission_file",
            "brain.py",
            "__pycache__",
            "node_modules",
            "x.zip",
        ],
    ],
)
async def test_marking_finds_every_pupil_in_the_zip_whatever_their_names(host, tmp_path, names):
    server = await host()
    for name in names:
        await post(server, "save", name, code="def move(game):\n    return 'up'\n")
    (tmp_path / "brains.zip").write_bytes(await server.admin("GET", f"{ROOM}/brains.zip"))
    submissions = read_class(tmp_path / "brains.zip", tmp_path)
    assert sorted(each.name for each in submissions if each.brain) == sorted(names)
    assert all(path.count("/") == 1 for path in (await collected(server)).keys() - {NAMES_FILE})
