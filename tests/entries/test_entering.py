"""Entering and withdrawing, over HTTP and with the command."""

import io
import zipfile
from concurrent.futures import ThreadPoolExecutor

from snakehall.course.entering import MOST_A_MINUTE
from tests.entries.hall import BRIEF, Hall, in_seconds
from tests.processes import run_forked, wait_for
from tests.submissions import GREEDY, hand_in, moving


def test_a_brain_that_cannot_play_is_refused_with_its_line_and_the_last_one_plays_on(hall):
    hall.enter("ana", GREEDY)
    for code, line, words in (
        ("def move(game):\n    return (", 2, "SyntaxError"),
        ("\n\nimport numpy", 3, "numpy"),
        (moving("x = 1", "gam.food"), 3, "NameError"),
        (moving("while True: pass"), 2, "over 50 ms"),
        ("def mvoe(game): pass", None, "move"),
    ):
        refusal = hall.enter("ana", code, 422)
        assert words in refusal["error"]
        assert "--trust" not in refusal["error"]
        assert refusal["line"] == line
    assert hall.entry_of("ana")["code"] == GREEDY
    assert hall.rows()["ana"]["hosted"]
    assert "return missing" in hall.enter("ana", "def move(game): pass")["entry"]["error"]


def test_the_code_of_someone_who_only_enters_is_saved_but_no_other_work_is_replaced(hall):
    for code in GREEDY, moving():
        hall.enter("ana", code)
        assert hall.as_pupil("brains/open", "ana")["code"] == code
    hall.as_pupil("brains/save", "ana", code="# unfinished")
    hall.enter("ana", GREEDY)
    assert hall.as_pupil("brains/open", "ana")["code"] == "# unfinished"


async def test_slow_tries_use_up_her_share_of_the_server(host, monkeypatch):
    monkeypatch.setattr("snakehall.course.tries.MOST_CPU_S", 0.001)
    server = await host()

    async def enter(name):
        body = {"name": name, "secret": "hers", "code": moving("1 / 0")}
        return await server.http.post("/api/rooms/contest/brains/enter", json=body, timeout=20)

    assert (await enter("ana")).status_code == 422
    assert "their share" in (await enter("ana")).text
    assert (await enter("bo")).status_code == 422


def test_entering_is_refused_past_its_limits(hall):
    assert "200,000" in hall.enter("ana", "#" * 200_001, 413)["error"]
    assert "2,097,152" in hall.enter("ana", GREEDY, 413, {"big": bytes(2 << 20)})["error"]
    many = {f"{number}.txt": b"" for number in range(1001)}
    assert "1,000 files" in hall.enter("ana", GREEDY, 413, many)["error"]
    for path in "/etc/passwd", "a/../../b", "../../b", "a\\b", "c:x", "", "a//b":
        assert "no path" in hall.enter("ana", GREEDY, 400, {path: b""})["error"]
    for path in "../brain.py", "bo_1_assignsubmission_file/brain.py":
        assert "Rename" in hall.enter("ana", GREEDY, 400, {path: b""})["error"]
    assert hall.rows() == {}

    for _ in range(MOST_A_MINUTE):
        hall.enter("ana", GREEDY)
    assert "times a minute" in hall.enter("ana", GREEDY, 429)["error"]
    hall.enter("bo", GREEDY)
    assert hall.as_pupil("brains/enter", "bo", 403, secret="guess", code=GREEDY)


def test_a_save_does_not_wait_for_a_brain_that_is_being_tried(serve):
    hall = Hall(serve(own_workers=True))
    assert hall.server.workers() == []
    endless = "while True: pass"
    with ThreadPoolExecutor() as pool:
        tries = [pool.submit(hall.enter, f"p{number}", endless, 422) for number in range(2)]
        wait_for(hall.server.workers)
        hall.as_pupil("brains/save", "ana", code="# mine")
        assert not all(each.done() for each in tries)
        hall.server.kill()


def test_only_its_owner_and_the_host_see_what_an_entry_printed_or_raised(serve):
    hall = Hall(serve(BRIEF))
    hall.enter("ana", moving("print('my plan')", "assert game.tick < 3, 'my slip'"))
    hall.wait_for_games("ana", 5)
    assert "my plan" in hall.entry_of("ana")["output"]
    assert "my slip" in hall.entry_of("ana")["error"]
    assert "my slip" in hall.get("entrants").text

    record = hall.get("entrant?name=ana")
    replay = hall.server.http.get(f"/api/replays/{record.json()['recent'][0]['id']}.jsonl")
    assert '"name":"ana"' in replay.text
    for public in record, replay, hall.get("contest"), hall.get("ladder.csv"):
        assert "my plan" not in public.text
        assert "my slip" not in public.text


async def test_a_server_with_no_workers_takes_no_entry_and_still_takes_programs(serve):
    hall = Hall(serve(server="brain_workers = 0", own_workers=True))
    assert "runs nobody's code" in hall.enter("ana", GREEDY, 409)["error"]
    await hall.server.player("ana", "/ws/contest", secret="hers")
    assert hall.server.workers() == []


def test_the_command_enters_a_folder_and_withdraws_it(hall, tmp_path):
    def command(*args):
        return run_forked(*args, hall.server.url, "--name", "Zoë", cwd=tmp_path)

    files = {
        "mine/brain.py": "from plans import WAY\ndef move(game): return WAY",
        "mine/plans.py": "WAY = open('data/way.txt').read()",
        "mine/data/way.txt": "up",
        "broken.py": "def move(game):\n    return gam",
    }
    hand_in(tmp_path, files)
    assert "It is entered in contest as Zoë" in command("enter", "mine").stderr
    refused = command("enter", "broken.py")
    assert refused.returncode == 1
    assert "line 2" in refused.stderr
    assert "Only a Python brain" in command("enter", "careful").stderr

    with zipfile.ZipFile(io.BytesIO(hall.get("brains.zip?handed_in").content)) as archive:
        assert archive.read("Zoë/data/way.txt") == b"up"
    assert "no longer plays for Zoë" in command("withdraw").stderr
    assert hall.rows() == {}
    assert "no entry" in command("withdraw").stderr


def test_a_deadline_passes_while_the_server_is_stopped(serve):
    hall = Hall(serve(BRIEF))
    hall.order("pause")
    hall.enter("ana", GREEDY)
    hall.as_pupil("brains/save", "ana", code="# saved, and never entered")
    hall.as_pupil("brains/save", "bo", code="# in time")
    hall.as_pupil("brains/save", "cy", code="# given longer")
    hall.order("deadline", at=in_seconds(3600), name="cy")
    deadline = in_seconds(1)
    hall.order("deadline", at=deadline)
    hall.server.kill()
    wait_for(lambda: in_seconds(0) > deadline)

    hall = Hall(serve(BRIEF))
    assert "deadline has passed" in hall.enter("bo", GREEDY, 409)["error"]
    assert "deadline has passed" in hall.as_pupil("brains/withdraw", "ana", 409)["error"]
    for number in range(35):  # more versions than are kept
        hall.as_pupil("brains/save", "bo", code=f"# late {number}")
    hall.as_pupil("brains/save", "cy", code="# still in time")
    with zipfile.ZipFile(io.BytesIO(hall.get("brains.zip?handed_in").content)) as archive:
        assert {name: archive.read(name).decode() for name in archive.namelist()} == {
            "ana/brain.py": GREEDY,
            "bo/brain.py": "# in time",
            "cy/brain.py": "# still in time",
        }

    hall.order("deadline", at=None, name="cy")
    hall.order("resume")
    assert hall.wait_for_games("ana", 100)["settled"]
    wait_for(lambda: hall.contest()["ladder_is_final"])
