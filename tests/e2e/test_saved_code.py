"""Saved code, on every backplane, through a crash."""

import io
import zipfile
from concurrent.futures import ThreadPoolExecutor

from tests.processes import is_listening, wait_for

BRAINS = "/api/rooms/contest/brains"


def test_what_was_called_saved_outlasts_a_crash_and_one_of_two_edits_wins(serve, mode):
    server = serve("", *mode)

    def post(action, name, secret="key", **fields):
        return server.http.post(
            f"{BRAINS}/{action}", json={"name": name, "secret": secret, **fields}
        )

    big = "#" * 200_000
    assert post("save", "bo", code=big).is_success
    version = post("save", "ana", code="first").json()["version"]
    with ThreadPoolExecutor() as pool:
        edits = {code: pool.submit(post, "save", "ana", code=code, base=version) for code in "abcd"}
    statuses = {code: edit.result().status_code for code, edit in edits.items()}
    assert sorted(statuses.values()) == [200, 409, 409, 409]
    assert post("save", "cy", code="last").is_success

    server.kill()
    wait_for(lambda: not is_listening(server.port))
    server = serve("", *mode)
    wait_for(lambda: post("open", "ana").is_success)
    assert statuses[post("open", "ana").json()["code"]] == 200
    assert post("open", "cy", secret="guess").status_code == 403
    assert post("open", "cy").json()["code"] == "last"
    server.http.post("/api/rooms/contest/release", json={"name": "cy"})
    assert server.http.delete(BRAINS).json() == {"deleted": 1}
    with zipfile.ZipFile(io.BytesIO(server.http.get(f"{BRAINS}.zip").content)) as archive:
        assert archive.namelist() == ["ana/brain.py", "bo/brain.py"]
        assert archive.read("bo/brain.py").decode() == big
