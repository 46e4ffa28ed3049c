"""Marking from the server."""

import io
import json
import shlex
import zipfile

import pytest

from snakehall.course.challenges import challenges
from tests.entries.hall import Hall, in_seconds
from tests.processes import is_listening, run_forked, wait_for
from tests.sheets.samples import CANVAS
from tests.submissions import CARELESS, GREEDY, ORIGINAL, moving

SHORT = "[rooms.contest]\nmax_ticks = 30\nboard_width = 7"
EXAM = {"against": ["random", "greedy"], "games": 3}


def paused(server):
    hall = Hall(server)
    wait_for(lambda: hall.get("contest").is_success)
    hall.order("pause")
    return hall


def by_name(marking):
    return {row["name"]: row for row in marking["marks"]}


@pytest.mark.parametrize("config", ["", SHORT], ids=["preset", "changed"])
def test_the_command_that_it_shows_gives_the_same_marks(serve, tmp_path, config):
    hall = paused(serve(config))
    hall.enter("ana", ORIGINAL)
    hall.as_pupil("brains/save", "ana", code="# later, and not entered")
    hall.enter("bo", "from way import move", files={"way.py": CARELESS.encode()})
    hall.as_pupil("brains/save", "cy", code=ORIGINAL.replace("visits", "seen"))
    hall.as_pupil("brains/save", "dee", code="def move(game)")
    marking = hall.mark(**EXAM)
    rows = by_name(marking)
    assert "no entry" in rows["cy"]["problem"]
    assert (rows["ana"]["similar_to"], rows["cy"]["similar_to"]) == ("cy", "ana")

    (tmp_path / "contest.zip").write_bytes(hall.get("brains.zip?handed_in").content)
    (tmp_path / "config.toml").write_text(marking["config"])
    _, *arguments = shlex.split(marking["command"])
    theirs = json.loads(run_forked(*arguments, "--json", cwd=tmp_path).stdout)["marks"]
    assert len(theirs) == 4
    for row in theirs:
        for key in row.keys() - {"file", "problem"}:
            assert rows[row["name"]][key] == row[key], (row["name"], key)


def test_marking_again_plays_only_what_has_changed_and_pupils_see_only_what_is_handed_back(serve):
    hall = paused(serve(SHORT))
    hall.enter("ana", moving())
    assert hall.server.http.post("/api/rooms/contest/marking/hand-back").status_code == 409
    first = by_name(hall.mark(**EXAM))
    hall.as_pupil("brains/feedback", "ana", 404)
    hall.order("marking/comment", name="ana", comment="<b>Turn</b> before the wall")
    hall.order("marking/hand-back")
    page = hall.as_pupil("brains/feedback", "ana", None).text
    assert "&lt;b&gt;Turn&lt;/b&gt; before the wall" in page
    assert "Most often, you hit the wall" in page
    hall.server.stop()

    hall = Hall(serve(SHORT, own_workers=True))
    assert by_name(hall.mark(**EXAM))["ana"]["mark"] == first["ana"]["mark"]
    assert hall.server.workers() == []
    hall.enter("ana", GREEDY)
    assert hall.get("marking").json()["changed_since"] == ["ana"]
    assert by_name(hall.mark(**EXAM))["ana"]["mark"] > first["ana"]["mark"]
    assert hall.as_pupil("brains/feedback", "ana", None).text == page


def test_a_marking_goes_on_after_a_crash(serve, mode):
    hall = paused(serve(SHORT, *mode))
    for number in range(4):
        hall.as_pupil("brains/save", f"p{number}", code=f"{GREEDY}# {number}")
    hall.order("marking", against=["random"], games=10)
    if "--redis" in mode:
        other = Hall(serve(SHORT, *mode))
    hall.server.kill()
    wait_for(lambda: not is_listening(hall.server.port))
    if "--redis" not in mode:
        other = Hall(serve(SHORT, *mode))
    marks = [row["mark"] for row in other.wait_for_marks()["marks"]]
    assert marks == [marks[0]] * 4
    with zipfile.ZipFile(io.BytesIO(other.get("feedback.zip").content)) as archive:
        assert archive.namelist() == [f"p{number}.html" for number in range(4)]


def test_marks_for_the_challenges_that_were_passed_in_time_go_into_canvass_gradebook(serve):
    hall = paused(serve())
    sam, _ = hall.server.http.put("/api/rooms/contest/class", json={"list": CANVAS}).json()["class"]

    def solve(challenge):
        fields = {"secret": sam["secret"], "code": challenges()[challenge].solution}
        assert hall.as_pupil(f"challenges/{challenge}", "Sam", **fields)["passed"]

    solve("go-up")
    hall.order("deadline", at=in_seconds(0))
    solve("left-or-right")
    marks = {name: row["mark"] for name, row in by_name(hall.mark(challenges=4)).items()}
    assert marks == {"Sam": 25, "Zoë": None}
    assert hall.get("marking").json()["changed_since"] == []
    hall.order("deadline", name="Sam", at=in_seconds(3600))
    assert hall.get("marking").json()["changed_since"] == ["Sam"]

    pasted = hall.server.http.put("/api/rooms/contest/class", json={"list": "Sam Hill\nBo Li"})
    hall.as_pupil("brains/save", "Bo", secret=pasted.json()["class"][1]["secret"], code=GREEDY)
    hall.order("deadline", name="Sam", at=None)
    assert hall.mark(challenges=4)["not_in_gradebook"] == ["Bo"]
    asked = hall.get("gradebook.csv").json()["question"]
    filled = hall.get(f"gradebook.csv?column={asked['choices'][1]}").text
    expected = CANVAS.replace("7.00,,", "7.00,5.00,")
    assert filled.splitlines() == expected.splitlines()

    hall.order("new-class")
    assert not hall.get("marking").json()["started"]
    assert hall.get("gradebook.csv").status_code == 404
