"""Only its owner can read the data folder."""

import shutil
from pathlib import Path

import pytest

from snakehall.storage.folder import occupy

RELEASED = Path(__file__).parents[1] / "released/403d288/data"


def open_to_others(folder):
    return [path.name for path in [folder, *folder.rglob("*")] if path.stat().st_mode & 0o077]


@pytest.mark.parametrize("is_old", [False, True])
async def test_no_file_of_a_running_server_is_open_to_others(serve, tmp_path, is_old):
    folder = tmp_path / "snakehall-data"
    if is_old:
        shutil.copytree(RELEASED, folder)
        assert "snakehall.db" in open_to_others(folder)
    server = serve(env={"SNAKEHALL_ADMIN_TOKEN": ""})
    headers = {"Authorization": f"Bearer {(folder / 'admin-token').read_text()}"}
    round = server.http.post("/api/rooms/race/rounds", headers=headers).json()["status"]["round"]

    names = {path.name for path in folder.rglob("*")}
    assert {"snakehall.db-wal", f"{round['id']}.jsonl.gz"} <= names
    assert open_to_others(folder) == []


def test_a_shared_folder_and_the_hosts_own_files_are_left_as_they_are(tmp_path):
    shared = tmp_path / "shared"
    shared.mkdir()
    shared.chmod(0o1777)
    (shared / "notes.txt").touch()
    (shared / "notes.txt").chmod(0o644)
    with occupy(shared):
        assert open_to_others(shared) == ["shared", "notes.txt"]
