"""The server's verdict on a challenge, and what it shows the teacher."""

from snakehall.challenges.boards import lay_out
from snakehall.course.challenges import challenges
from tests.entries.hall import Hall
from tests.processes import is_listening, wait_for
from tests.submissions import GREEDY, moving

UP = challenges()["go-up"].solution
LEFT_OR_RIGHT = challenges()["left-or-right"].solution


def attempt(hall, name, challenge, code, status=200, **fields):
    return hall.as_pupil(f"challenges/{challenge}", name, status, code=code, **fields)


def class_of(hall):
    return {row["name"]: row for row in hall.get("class").json()["class"]}


def test_a_pass_is_kept_with_its_code_and_counts_in_her_other_contests(serve, mode):
    config = "[rooms.royale]\ncontest = true"
    hall = Hall(serve(config, *mode))
    assert attempt(hall, "ana", "go-up", UP)["passed"]
    assert attempt(hall, "ana", "go-up", f"{UP}# again")["checked"]
    failure = attempt(hall, "ana", "left-or-right", GREEDY, passed=True)
    assert (failure["passed"], failure["line"]) == (False, 2)
    assert "cannot use game.toward in this challenge" in failure["error"]
    hall.server.kill()
    wait_for(lambda: not is_listening(hall.server.port))

    hall = Hall(serve(config, *mode))
    royale = Hall(hall.server, "royale")
    wait_for(lambda: hall.get("class").is_success and royale.get("class").is_success)
    assert royale.as_pupil("brains/passes", "ana")["challenges"] == ["go-up"]
    assert attempt(royale, "ana", "left-or-right", LEFT_OR_RIGHT)["passed"]
    assert class_of(hall)["ana"]["challenges"] == ["go-up", "left-or-right"]
    assert hall.get("class/code?name=ana").json()["challenges"] == {"go-up": UP}
    assert hall.get("challenges").json()["passed"]["left-or-right"] == 1


def test_learning_the_pages_trials_by_heart_does_not_pass(serve):
    task = challenges()["left-or-right"].task
    trials = [lay_out(task, 1, number) for number in range(task.trials)]
    starts = [(each.living["you"].body[0], each.foods[0]) for each in trials]
    known = {start: "left" if start[1] < start[0] else "right" for start in starts}
    code = (
        f"KNOWN = {known}\nplan = []\ndef move(game):\n"
        "    plan.append(KNOWN.get((game.head, game.food), 'up'))\n    return plan[0]"
    )
    verdict = attempt(Hall(serve()), "ana", "left-or-right", code)
    assert not verdict["passed"]
    assert verdict["seed"] != 1
    assert verdict["states"]


def test_with_no_sandbox_the_pages_verdict_is_kept_as_unchecked_until_one_checks_it(serve):
    hall = Hall(serve(server="brain_workers = 0"))
    assert not attempt(hall, "ana", "go-up", UP)["passed"]
    assert attempt(hall, "ana", "go-up", UP, passed=True)["checked"] is False
    assert class_of(hall)["ana"]["unchecked"] == ["go-up"]
    hall.server.stop()

    hall = Hall(serve())
    attempt(hall, "ana", "go-up", UP)
    assert class_of(hall)["ana"]["unchecked"] == []


def test_the_class_view_has_those_who_need_help_first(serve):
    hall = Hall(serve())
    hall.order("pause")
    hall.enter("ana", GREEDY)
    hall.as_pupil("brains/save", "ana", code="# edited")
    hall.enter("bo", GREEDY)
    hall.enter("cy", moving("gam.food"), 422)
    for name in "dee", "eve":
        hall.as_pupil("brains/save", name, code="def move(game)")
    hall.as_pupil("brains/trouble", "dee", error="SyntaxError: expected ':'")
    for _ in range(5):
        hall.as_pupil("brains/trouble", "eve", challenge="go-up")

    rows = class_of(hall)
    assert [name for name in rows if rows[name]["needs_help"]] == list(rows)[:3]
    assert set(list(rows)[:3]) == {"cy", "dee", "eve"}
    assert "NameError" in rows["cy"]["error"]
    assert (rows["eve"]["stuck_on"], rows["eve"]["failures"]) == ("go-up", 5)
    assert (rows["ana"]["edited_since"], rows["bo"]["edited_since"]) == (True, False)
    work = hall.get("class/code?name=ana").json()
    assert (work["code"], work["entry"]) == ("# edited", GREEDY)

    attempt(hall, "eve", "go-up", UP)
    hall.as_pupil("brains/trouble", "dee", error="")
    assert [name for name, row in class_of(hall).items() if row["needs_help"]] == ["cy"]
    hall.enter("cy", GREEDY)
    assert not class_of(hall)["cy"]["needs_help"]


async def test_only_the_host_is_given_solutions_and_a_wrong_id_is_explained(host):
    server = await host()
    public = (await server.http.get("/api/challenges")).json()["challenges"]
    assert public[0] == {"id": "go-up", "title": "Go up", "goal": "Eat the food."}
    assert (await server.admin("GET", "/challenges"))["challenges"][0]["solution"] == UP
    wrong = await server.http.post("/api/rooms/contest/challenges/goup", json={})
    assert 'Did you mean "go-up"?' in wrong.json()["error"]
    assert (await server.http.get("/watch/main/challenges")).status_code == 404
